package dev.quern.cli.range;

import dev.quern.abi.ScalarType;
import dev.quern.analysis.Symbol;
import dev.quern.cli.data.Numbers;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/**
 * What is settled about a launch before its range is.
 *
 * @param operands the arguments that have a size, by position
 * @param values the bytes of the arguments that are passed by value, by position
 * @param local the size of a group, or empty if the device chooses it
 * @param offset the first global id, or empty for zero
 */
public record Givens(
        Map<Integer, Operand> operands,
        Map<Integer, MemorySegment> values,
        List<Long> local,
        List<Long> offset) {

    /** An open size counts as 1, which suits any index that is right for every size. */
    long groupSize(int dimension) {
        return dimension < local.size() ? local.get(dimension) : 1;
    }

    /** A symbol's value in the first work-item of a range, or null if only a run would tell. */
    @Nullable Long valueOf(Symbol symbol, List<Long> range) {
        int number = symbol.number();
        return switch (symbol.kind()) {
            case ARGUMENT -> argument(symbol);
            case GLOBAL_ID, GLOBAL_OFFSET ->
                    number < offset.size() ? offset.get(number) : Long.valueOf(0);
            case GROUP_ID, LOCAL_ID, COUNTER -> Long.valueOf(0);
            case LOCAL_SIZE -> Long.valueOf(groupSize(number));
            case GLOBAL_SIZE -> range.get(number);
            case NUM_GROUPS -> Long.valueOf(Math.ceilDiv(range.get(number), groupSize(number)));
            case UNIFORM, WITHIN_GROUP, COMPUTED, LOADED -> null;
        };
    }

    private @Nullable Long argument(Symbol symbol) {
        MemorySegment bytes = values.get(symbol.number());
        if (bytes == null || symbol.offset() + symbol.size() > bytes.byteSize()) return null;
        ScalarType type =
                switch (symbol.size()) {
                    case 1 -> ScalarType.UCHAR;
                    case 2 -> ScalarType.USHORT;
                    case 4 -> ScalarType.INT;
                    default -> ScalarType.LONG;
                };
        return Numbers.toInteger(Numbers.read(bytes, symbol.offset(), type), type).longValue();
    }
}
