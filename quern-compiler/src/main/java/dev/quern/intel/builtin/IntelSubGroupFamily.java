package dev.quern.intel.builtin;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Row.reads;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.Slot.constPointer;
import static dev.quern.builtin.Slot.pointer;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.family.GroupFamily;
import dev.quern.builtin.type.ScalarType;

import java.util.ArrayList;
import java.util.List;

/** Intel's sub-group functions, but for those on images, which {@link MediaFamily} has. */
public final class IntelSubGroupFamily implements Family {
    static final String EXTENSION = "cl_intel_subgroups";

    private static final String PREFIX = "intel_sub_group_";

    /** Khronos's functions that Intel extends to narrow integers under names of its own. */
    private static final String RENAMED =
            """
            broadcast reduce_add reduce_min reduce_max scan_inclusive_add scan_inclusive_min
            scan_inclusive_max scan_exclusive_add scan_exclusive_min scan_exclusive_max
            """;

    /** The extension that adds integers of this size. */
    static String extensionFor(ScalarType integer) {
        return EXTENSION + "_" + integer.toSigned();
    }

    @Override
    public List<Row> rows(String name) {
        if (!name.startsWith(PREFIX)) return List.of();
        BlockTransfer transfer = BlockTransfer.named(name, BlockTransfer.PREFIX);
        if (transfer != null) {
            return List.of(
                    block(transfer, AddressSpace.GLOBAL),
                    block(transfer, AddressSpace.LOCAL).needs("cl_intel_subgroup_local_block_io"));
        }
        String operation = name.substring(PREFIX.length());
        return switch (operation) {
            case "shuffle", "shuffle_xor" -> shuffles(T, UINT);
            case "shuffle_up", "shuffle_down" -> shuffles(T, T, UINT);
            default -> Family.words(RENAMED).contains(operation) ? renamed(operation) : List.of();
        };
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(Family.words("shuffle shuffle_xor shuffle_up shuffle_down"));
        names.addAll(Family.words(RENAMED));
        names.replaceAll(PREFIX::concat);
        names.addAll(BlockTransfer.names(BlockTransfer.PREFIX));
        return names;
    }

    private static Row block(BlockTransfer transfer, AddressSpace space) {
        Row row =
                transfer.isRead()
                        ? reads(transfer.share()).takes(constPointer(S)).gives(T)
                        : writes(transfer.share()).takes(pointer(S), T).with("IS_WRITE", "1");
        return row.in(space).definedIn("group/block.cl").needs(transfer.extension());
    }

    private static List<Row> shuffles(Slot... parameters) {
        TypeSet vectors =
                TypeSet.anyWidth(ScalarType.INT, ScalarType.UINT, ScalarType.FLOAT).vectors();
        var rows = new ArrayList<Row>();
        rows.add(GroupFamily.shuffle(GroupFamily.words()).needs(EXTENSION));
        rows.add(GroupFamily.shuffle(vectors).needs(EXTENSION));
        for (ScalarType narrow : List.of(ScalarType.CHAR, ScalarType.SHORT))
            rows.add(GroupFamily.shuffle(bothSigns(narrow)).needs(extensionFor(narrow)));
        for (Row row : rows) row.takes(parameters);
        return rows;
    }

    private static List<Row> renamed(String operation) {
        var rows = new ArrayList<Row>();
        for (ScalarType narrow : List.of(ScalarType.CHAR, ScalarType.SHORT)) {
            Row row =
                    operation.equals("broadcast")
                            ? collective(bothSigns(narrow).widths(1, 2, 3, 4, 8)).takes(T, UINT)
                            : collective(bothSigns(narrow).scalars()).takes(T);
            rows.add(row.gives(T).calls("sub_group_" + operation).needs(extensionFor(narrow)));
        }
        return rows;
    }

    private static TypeSet bothSigns(ScalarType signed) {
        return TypeSet.anyWidth(signed, signed.toUnsigned());
    }
}
