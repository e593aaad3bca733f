package dev.quern.cli.data;

import dev.quern.abi.DataLayout;
import dev.quern.abi.DataLayout.Field;
import dev.quern.abi.ScalarType;

import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/** The parts of a layout, as far as the command line can read and write them. */
public final class LayoutMembers {
    private LayoutMembers() {}

    /** The lanes, elements or fields of a layout. A union has only its first. */
    static List<Field> members(DataLayout layout) {
        return switch (layout) {
            case DataLayout.Numeric(ScalarType scalar, int lanes) ->
                    row(new DataLayout.Numeric(scalar, 1), lanes);
            case DataLayout.Array(DataLayout element, long length) -> row(element, length);
            case DataLayout.Struct struct ->
                    struct.isUnion() ? struct.fields().stream().limit(1).toList() : struct.fields();
            case DataLayout.Opaque _ -> List.of();
        };
    }

    private static List<Field> row(DataLayout element, long length) {
        return LongStream.range(0, length)
                .mapToObj(i -> new Field("", i * element.size(), element))
                .toList();
    }

    /** Visits the type and offset of each scalar in a value that starts at {@code offset}. */
    public static void forEachScalar(
            DataLayout layout, long offset, ObjLongConsumer<ScalarType> visitor) {
        if (layout instanceof DataLayout.Numeric(ScalarType scalar, int lanes)) {
            for (long lane = 0; lane < lanes; lane++)
                visitor.accept(scalar, offset + lane * scalar.size());
            return;
        }
        for (Field member : members(layout)) {
            forEachScalar(member.layout(), offset + member.offset(), visitor);
        }
    }
}
