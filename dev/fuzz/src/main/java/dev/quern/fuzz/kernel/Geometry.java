package dev.quern.fuzz.kernel;

import dev.quern.cli.host.Grid;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A range, and the variables through which each function sees it: {@code x}, {@code y} and {@code
 * z} count from 0, {@code g} numbers the work-items, {@code l} those in a group of {@code m}, and
 * {@code group} the groups. The variables {@code w} and {@code k} are the width and a small number.
 */
final class Geometry {
    private static final List<String> AXES = List.of("x", "y", "z");

    private static final int LARGE = 4096;

    /** Offsets that put a range across the limits of 32-bit ids, or far past them. */
    private static final List<Long> FAR_OFFSETS =
            List.of(
                    (1L << 31) - 7,
                    (1L << 31) + 16,
                    (1L << 32) - 9000,
                    (1L << 32) - 5,
                    1L << 32,
                    (1L << 47) - 3,
                    (1L << 62) + 1);

    final int dimensions;
    final int k;

    /** Added to both arguments, since a device may compile a small one in as a constant. */
    final int bias;

    final boolean seesGroups;
    private final Dice dice;
    private final int[] global = {1, 1, 1};
    private final int[] local = {1, 1, 1};
    private final long[] offset = {0, 0, 0};
    private final boolean hasLocalSize;

    Geometry(Dice dice, boolean seesGroups, boolean isTall) {
        this.dice = dice;
        this.seesGroups = seesGroups;
        k = dice.among(0, 1, 3, 4, 7, 8, 16, 32);
        dimensions = isTall ? dice.among(2, 2, 2, 3) : dice.among(1, 1, 1, 1, 2, 2, 3);
        hasLocalSize = seesGroups || dice.percent(20);
        boolean uneven = dice.percent(hasLocalSize ? 25 : 60);
        boolean shifted = dice.percent(isTall ? 10 : 30);
        boolean far = dice.percent(40);
        bias = dice.among(0, 128, 128);
        for (int d = 0; d < dimensions; d++) {
            if (d == 1 && isTall) local[d] = dice.among(2, 4, 8, 8) / (dimensions - 1);
            else if (d > 0)
                local[d] =
                        dimensions == 2
                                ? dice.among(1, 2, 3, 4, 4, 8)
                                : dice.among(1, 2, d == 1 ? 3 : 2);
            else if (dimensions == 1) local[d] = dice.among(1, 5, 8, 16, 16, 24, 32, 32, 48, 64);
            else local[d] = dice.among(1, 2, 3, 4, 4, 8, 8, 12, 16, 16, 32);
            global[d] = local[d] * dice.between(1, dimensions == 1 ? 3 : 2);
            if (uneven) global[d] += dice.below(local[d]);
            if (shifted) offset[d] = dice.among(0, 1, 5, 16, 32, 250, 65_530);
            if (shifted && far && dice.percent(70)) offset[d] = dice.among(FAR_OFFSETS);
        }
        if (isTall) {
            while (global[1] < 8) global[1] += local[1];
            if (dice.percent(20)) enlargeForRows();
        } else if (dice.percent(20)) enlarge(dice.among(130, 260, 520));
    }

    /** Enough work-items for a device to choose wider vectors, tiles and several threads. */
    private void enlarge(int least) {
        while (items() < least) {
            int d = dice.below(dimensions);
            global[d] += local[d];
        }
    }

    /** The least launch for which the cpu device weighs rows by itself. */
    private void enlargeForRows() {
        while (global[1] < 16) global[1] += local[1];
        enlarge(LARGE);
    }

    boolean isLarge() {
        return items() >= LARGE;
    }

    int width() {
        return global[0];
    }

    int items() {
        return global[0] * global[1] * global[2];
    }

    int groupItems() {
        return local[0] * local[1] * local[2];
    }

    int groups() {
        return groups(0) * groups(1) * groups(2);
    }

    private int groups(int dimension) {
        return Math.ceilDiv(global[dimension], local[dimension]);
    }

    Grid grid() {
        return new Grid(
                list(global),
                hasLocalSize ? list(local) : List.of(),
                isShifted() ? LongStream.of(offset).limit(dimensions).boxed().toList() : List.of());
    }

    private boolean isShifted() {
        return LongStream.of(offset).anyMatch(size -> size > 0);
    }

    /** Mixes all the bits of the ids into {@code r}, if they have an offset. */
    Code foldIds() {
        if (!isShifted()) return Code.NOTHING;
        return Code.statement(
                dice.among(
                        "r += $0 % 1000003;",
                        "r += (ulong)$0 >> 20;",
                        "if ($0 > $1UL) r = ~r;",
                        "if ((int)$0 > (int)$1UL) r = ~r;",
                        "if ((uint)$0 < (uint)$1UL) r = ~r;"),
                "get_global_id(" + (dimensions - 1) + ")",
                offset[dimensions - 1] + dice.below(global[dimensions - 1]));
    }

    private List<Long> list(int[] sizes) {
        return IntStream.of(sizes).limit(dimensions).asLongStream().boxed().toList();
    }

    /** Takes {@code w} and {@code k} from the kernel's arguments. */
    Code arguments() {
        String less = bias == 0 ? "" : " - " + bias;
        return Code.block(
                List.of(
                        Code.statement("int w = width$0;", less),
                        Code.statement("int k = knob$0;", less)));
    }

    String attribute() {
        return hasLocalSize && dice.percent(15)
                ? "__attribute__((reqd_work_group_size(%d, %d, %d))) "
                        .formatted(local[0], local[1], local[2])
                : "";
    }

    /** A condition that leaves out some rows, or the corner of some. */
    String outside() {
        String row = AXES.get(Math.min(1, dimensions - 1));
        return dice.among(
                row + " > k",
                row + " < 1",
                row + " < 2 || " + row + " > k + 4",
                row + " > x",
                "x > w - 3 || " + row + " >= " + (global[1] - 1));
    }

    /** A work-item's coordinate, which is 0 in a dimension that the range lacks. */
    Index position(int dimension) {
        if (dimension >= dimensions) return Index.constant(0);
        return Index.named(AXES.get(dimension), global[dimension], false);
    }

    Index globalId() {
        return Index.named("g", items(), false);
    }

    Index localId() {
        return Index.named("l", groupItems(), false);
    }

    /** A number in the group from constant sizes. With narrower rows, work-items share one. */
    Index localIdInRows(int narrowerBy) {
        int row = Math.max(1, local[0] - narrowerBy);
        String id = linear(calls("get_local_id"), Integer.toString(row), local[1]);
        return Index.named("(" + id + ")", groupItems(), false);
    }

    /** A condition that one work-item of a group meets, or one row or column; or all the others. */
    String elected() {
        int c = dice.percent(50) ? 0 : dice.below(groupItems());
        return dice.among(
                "l == " + c,
                "l + 1 == " + c,
                "l != " + c,
                "get_local_id(0) == " + c % local[0],
                "get_local_id(0) == 0 && get_local_id(1) == " + c % local[1]);
    }

    /** Another numbering of the work-items, in which the first two dimensions change places. */
    Index transposedId() {
        if (dimensions == 1) return globalId();
        int pitch = global[1] + dice.among(0, 0, 3, 40);

        String down = dice.percent(20) ? "(" + (global[1] - 1) + " - y)" : "y";
        String plane = dimensions == 3 ? " + z * " + width() * pitch : "";
        int bound = width() * pitch * global[2] - (pitch - global[1]);
        return Index.named("(x * " + spelled(pitch) + " + " + down + plane + ")", bound, false);
    }

    /** A number, as a constant or as one that comes from an argument. */
    String spelled(int number) {
        return dice.percent(60) ? "(w + " + (number - width()) + ")" : Integer.toString(number);
    }

    /** The variables as indices, the likelier ones several times. */
    List<Index> indices() {
        var all = new ArrayList<>(List.of(globalId(), globalId(), transposedId()));
        for (int d = 0; d < dimensions; d++) all.add(position(d));
        all.addAll(List.of(Index.named("k", k + 1, true), Index.named("w", width() + 1, true)));
        if (!seesGroups) return all;
        all.addAll(List.of(localId(), localId(), Index.named("group", groups(), true)));
        for (int d = 0; d < dimensions; d++) {
            all.add(Index.named("get_local_id(" + d + ")", local[d], false));
        }
        return all;
    }

    /** Declares the variables, in one of the ways that people do. */
    Code declarations() {
        String type = dice.percent(4) ? "volatile int" : dice.among("int", "int", "uint", "size_t");
        var lines = new ArrayList<Code>();
        for (int d = 0; d < dimensions; d++) {
            lines.add(Code.statement("$0 $1 = $2;", type, AXES.get(d), coordinate(d)));
        }
        String width = dice.among("w", "get_global_size(0)", Integer.toString(width()));
        String g = dice.percent(10) ? "get_global_linear_id()" : linear(AXES, width, global[1]);
        lines.add(Code.statement("$0 g = $1;", type, g));
        if (!seesGroups) return Code.block(lines);
        List<String> sizes = calls("get_local_size");
        String l =
                dice.percent(20)
                        ? "get_local_linear_id()"
                        : linear(calls("get_local_id"), sizes.get(0), sizes.get(1));
        String group = linear(calls("get_group_id"), "get_num_groups(0)", groups(1));
        lines.add(Code.statement("$0 l = $1;", type, l));
        lines.add(
                Code.statement(
                        "$0 m = $1;", type, String.join(" * ", sizes.subList(0, dimensions))));
        lines.add(Code.statement("$0 group = $1;", type, group));
        return Code.block(lines);
    }

    private String coordinate(int d) {
        if (seesGroups && dice.percent(25)) {
            return "get_group_id(%d) * get_enqueued_local_size(%d) + get_local_id(%d)"
                    .formatted(d, d, d);
        }
        String id = "get_global_id(" + d + ")";
        if (offset[d] == 0) return id;
        return id + " - " + dice.among("get_global_offset(" + d + ")", offset[d] + "UL");
    }

    private static List<String> calls(String function) {
        return IntStream.range(0, 3).mapToObj(d -> function + "(" + d + ")").toList();
    }

    private String linear(List<String> ids, String width, Object height) {
        if (dimensions == 1) return ids.getFirst();
        String row =
                dimensions == 2
                        ? ids.get(1)
                        : "(" + ids.get(2) + " * " + height + " + " + ids.get(1) + ")";
        return row + " * " + width + " + " + ids.getFirst();
    }
}
