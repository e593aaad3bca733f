package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/**
 * The shuffles between the lanes' records, end to end, and a vector for each field. Each is one
 * instruction, since LLVM lowers a shuffle of many registers poorly.
 *
 * <p>Cheap shuffles stay within a block of a register, which is 16 bytes on AVX2. So whole blocks
 * first go where their lanes will be, which loads and stores mostly do for free. Rounds of taking
 * even and odd elements apart then transpose all blocks at once. Fields that share a word move
 * together, since shifts cost less than shuffles of bytes.
 */
final class Transposition {
    private final LaneBuilder lanes;
    private final Builder b;
    private final Type field;
    private final Type word;
    private final int fieldsInWord;

    // These three count words.
    private final int record;
    private final int block;
    private final int register;

    /** For records of a power of two of fields. */
    Transposition(LaneBuilder lanes, Processor processor, Type field, int fields) {
        this.lanes = lanes;
        b = lanes.b;
        this.field = field;
        fieldsInWord = Math.clamp(Integer.SIZE / field.bits(), 1, fields);
        word = fieldsInWord == 1 ? field : Type.integer(fieldsInWord * field.bits());
        record = fields / fieldsInWord;
        int size = word.storeSize(64);
        register =
                record == 1 ? lanes.count : Math.min(lanes.count, processor.registerBytes() / size);
        block = record == 1 ? register : Math.min(register, processor.shuffleBytes() / size);
    }

    /** A vector for each field. */
    List<Value> split(Value records) {
        var fields = new ArrayList<Value>();
        for (int column = 0; column < record; column += block) {
            var squares = new ArrayList<List<Value>>();
            for (int lane = 0; lane < lanes.count; lane += register) {
                var rows = new ArrayList<Value>();
                for (int row = 0; row < rows(); row++) rows.add(row(records, lane, row, column));
                squares.add(unzip(rows));
            }
            for (int i = 0; i < rows(); i++) {
                int at = i;
                unpack(lanes.concatenate(squares.stream().map(s -> s.get(at)).toList()), fields);
            }
        }
        return fields;
    }

    /** The inverse of {@link #split}. */
    Value join(List<Value> fields) {
        var words = new ArrayList<Value>();
        for (int i = 0; i < fields.size(); i += fieldsInWord)
            words.add(pack(fields.subList(i, i + fieldsInWord)));
        var blocks = new Value[record * lanes.count / block];
        for (int column = 0; column < record; column += block) {
            for (int lane = 0; lane < lanes.count; lane += register) {
                var square = new ArrayList<Value>();
                for (Value whole : words.subList(column, column + rows()))
                    square.add(lanes.slice(whole, lane, register));
                List<Value> rows = zip(square);
                for (int row = 0; row < rows(); row++) {
                    for (int at = 0; at < register; at += block)
                        blocks[start(lane + at, row, column) / block] =
                                b.cast(
                                        Op.BITCAST,
                                        lanes.slice(rows.get(row), at, block),
                                        field.withLanes(block * fieldsInWord));
                }
            }
        }
        return lanes.concatenate(Arrays.asList(blocks));
    }

    /** How many registers are shuffled with each other. */
    private int rows() {
        return Math.min(record, block);
    }

    /** Where a row's block lies among the records, for the block of lanes from {@code lane}. */
    private int start(int lane, int row, int column) {
        return lane * record + row * Math.max(record, block) + column;
    }

    private Value row(Value records, int lane, int row, int column) {
        var blocks = new ArrayList<Value>();
        for (int at = 0; at < register; at += block) {
            int start = start(lane + at, row, column);
            Value piece = lanes.slice(records, start * fieldsInWord, block * fieldsInWord);
            blocks.add(b.cast(Op.BITCAST, piece, word.withLanes(block)));
        }
        return lanes.concatenate(blocks);
    }

    private List<Value> unzip(List<Value> rows) {
        if (rows.size() == 1) return rows;
        var even = new ArrayList<Value>();
        var odd = new ArrayList<Value>();
        for (int i = 0; i < rows.size(); i += 2) {
            List<Value> pair = shuffle(rows.get(i), rows.get(i + 1), (which, at) -> 2 * at + which);
            even.add(pair.getFirst());
            odd.add(pair.getLast());
        }
        List<Value> evenColumns = unzip(even);
        List<Value> oddColumns = unzip(odd);
        var columns = new ArrayList<Value>();
        for (int i = 0; i < even.size(); i++)
            columns.addAll(List.of(evenColumns.get(i), oddColumns.get(i)));
        return columns;
    }

    private List<Value> zip(List<Value> columns) {
        if (columns.size() == 1) return columns;
        var even = new ArrayList<Value>();
        var odd = new ArrayList<Value>();
        for (int i = 0; i < columns.size(); i++) (i % 2 == 0 ? even : odd).add(columns.get(i));
        List<Value> evenRows = zip(even);
        List<Value> oddRows = zip(odd);
        var rows = new ArrayList<Value>();
        for (int i = 0; i < even.size(); i++)
            rows.addAll(
                    shuffle(
                            evenRows.get(i),
                            oddRows.get(i),
                            (which, at) -> (which * block + at) / 2 + at % 2 * block));
        return rows;
    }

    /**
     * Makes two registers of two. For result 0 or 1 and a place in a block, {@code source} gives a
     * place in the same block of {@code first} followed by that of {@code second}.
     */
    private List<Value> shuffle(Value first, Value second, IntBinaryOperator source) {
        var results = new ArrayList<Value>();
        for (int which : new int[] {0, 1}) {
            results.add(
                    lanes.pick(
                            first,
                            second,
                            register,
                            i -> {
                                int from = source.applyAsInt(which, i % block);
                                return from / block * register + i - i % block + from % block;
                            }));
        }
        return results;
    }

    private void unpack(Value words, List<Value> fields) {
        if (fieldsInWord == 1) {
            fields.add(words);
            return;
        }
        Type bits = lanes.vectorType(Type.integer(field.bits()));
        for (int i = 0; i < fieldsInWord; i++) {
            Value low = b.resize(b.op(Op.LSHR, words, (long) i * field.bits()), bits, false);
            fields.add(b.cast(Op.BITCAST, low, lanes.vectorType(field)));
        }
    }

    private Value pack(List<Value> fields) {
        if (fieldsInWord == 1) return fields.getFirst();
        Type bits = lanes.vectorType(Type.integer(field.bits()));
        Value words = Constant.zero(lanes.vectorType(word));
        for (int i = 0; i < fieldsInWord; i++) {
            Value low = b.resize(b.cast(Op.BITCAST, fields.get(i), bits), words.type(), false);
            words = b.or(words, b.op(Op.SHL, low, (long) i * field.bits()));
        }
        return words;
    }
}
