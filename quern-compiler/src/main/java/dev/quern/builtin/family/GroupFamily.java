package dev.quern.builtin.family;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.BOOL;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.TypeSet.NUMBERS;
import static dev.quern.builtin.TypeSet.ONCE;
import static dev.quern.options.LanguageVersion.CL2_0;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Op;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The work-group functions, and the sub-group functions of Khronos's first extensions. */
public final class GroupFamily implements Family {
    private static final String WORK_GROUP = "work_group_";
    private static final String SUB_GROUP = "sub_group_";
    private static final String EXTENDED_TYPES = "cl_khr_subgroup_extended_types";
    private static final String WORK_GROUP_FILE = "group/work_group.cl";
    private static final String SUB_GROUP_FILE = "group/sub_group.cl";
    private static final String SHUFFLE_FILE = "group/shuffle.cl";
    private static final String BALLOT_FILE = "group/ballot.cl";

    @Override
    public List<Row> rows(String name) {
        if (!name.contains("_group")) return List.of();
        if (name.startsWith(WORK_GROUP)) {
            List<Row> rows = workGroup(name.substring(WORK_GROUP.length()));
            for (Row row : rows) row.since(CL2_0).definedIn(WORK_GROUP_FILE);
            return needing("__opencl_c_work_group_collective_functions", rows);
        }
        List<Row> ballots = needing("cl_khr_subgroup_ballot", ballots(name));
        return ballots.isEmpty() ? needing("cl_khr_subgroups", subGroup(name)) : ballots;
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<String>();
        for (String scope : List.of(WORK_GROUP, SUB_GROUP)) {
            for (String vote : Family.words("all any broadcast")) names.add(scope + vote);
            for (String kind : Family.words("reduce_ scan_inclusive_ scan_exclusive_")) {
                for (String op : Family.words("add min max")) names.add(scope + kind + op);
            }
        }
        for (String suffix : List.of("", "_xor", "_up", "_down")) {
            names.add(SUB_GROUP + "shuffle" + suffix);
        }
        names.addAll(
                Family.words(
                        """
                        get_sub_group_size get_max_sub_group_size get_num_sub_groups
                        get_enqueued_num_sub_groups get_sub_group_id get_sub_group_local_id
                        sub_group_barrier sub_group_non_uniform_broadcast sub_group_broadcast_first
                        sub_group_ballot sub_group_inverse_ballot sub_group_ballot_bit_extract
                        sub_group_ballot_bit_count sub_group_ballot_inclusive_scan
                        sub_group_ballot_exclusive_scan sub_group_ballot_find_lsb
                        sub_group_ballot_find_msb get_sub_group_eq_mask get_sub_group_ge_mask
                        get_sub_group_gt_mask get_sub_group_le_mask get_sub_group_lt_mask
                        __sub_group_shuffle __sub_group_ballot
                        """));
        return names;
    }

    private static List<Row> needing(String feature, List<Row> rows) {
        for (Row row : rows) row.needs(feature);
        return rows;
    }

    /** The types that reductions and scans take. */
    public static TypeSet words() {
        return TypeSet.of(
                ScalarType.INT,
                ScalarType.UINT,
                ScalarType.LONG,
                ScalarType.ULONG,
                ScalarType.HALF,
                ScalarType.FLOAT,
                ScalarType.DOUBLE);
    }

    private static TypeSet narrow() {
        return TypeSet.of(ScalarType.CHAR, ScalarType.UCHAR, ScalarType.SHORT, ScalarType.USHORT);
    }

    private static List<Row> workGroup(String operation) {
        if (!operation.equals("broadcast")) return combining(operation, words());
        return List.of(
                collective(words()).takes(T, SIZE).gives(T).with("DIMENSIONS", "1"),
                collective(words()).takes(T, SIZE, SIZE).gives(T).with("DIMENSIONS", "2"),
                collective(words()).takes(T, SIZE, SIZE, SIZE).gives(T).with("DIMENSIONS", "3"));
    }

    /** The votes, reductions and scans, which both sizes of group have. */
    private static List<Row> combining(String operation, TypeSet types) {
        if (operation.equals("all") || operation.equals("any")) {
            return List.of(collective(ONCE).takes(INT).gives(INT));
        }
        int split = operation.lastIndexOf('_') + 1;
        String kind = operation.substring(0, split);
        String combiner = operation.substring(split);
        if (!List.of("reduce_", "scan_inclusive_", "scan_exclusive_").contains(kind)
                || !List.of("add", "min", "max").contains(combiner)) return List.of();
        Row row = collective(types).takes(T).gives(T).with("COMBINER", combiner);
        return List.of(row.with("IS_" + combiner.toUpperCase(Locale.ROOT), "1"));
    }

    private static List<Row> subGroup(String name) {
        return switch (name) {
            case "get_sub_group_id" -> List.of(query().as(Op.SUB_GROUP_ID));
            case "get_sub_group_local_id" -> List.of(query().as(Op.SUB_GROUP_LOCAL_ID));
            case "get_max_sub_group_size" -> List.of(query().as(Op.MAX_SUB_GROUP_SIZE));
            case "get_sub_group_size", "get_num_sub_groups", "get_enqueued_num_sub_groups" ->
                    List.of(query().definedIn(SUB_GROUP_FILE));
            case "sub_group_barrier" ->
                    List.of(
                            collective(ONCE)
                                    .takes(UINT)
                                    .emits(new BarrierEmitter(Op.SUB_GROUP_BARRIER)),
                            collective(ONCE)
                                    .takes(UINT, Slot.type(EnumType.MEMORY_SCOPE))
                                    .since(CL2_0)
                                    .emits(new BarrierEmitter(Op.SUB_GROUP_BARRIER)));
            case "sub_group_broadcast" ->
                    List.of(
                            byLane(words()).as(Op.SUB_GROUP_SHUFFLE),
                            byLane(narrow()).as(Op.SUB_GROUP_SHUFFLE).needs(EXTENDED_TYPES),
                            shuffle(NUMBERS.vectors()).needs(EXTENDED_TYPES));
            case "sub_group_shuffle", "sub_group_shuffle_xor" ->
                    List.of(shuffle(NUMBERS.scalars()).needs("cl_khr_subgroup_shuffle"));
            case "sub_group_shuffle_up", "sub_group_shuffle_down" ->
                    List.of(shuffle(NUMBERS.scalars()).needs("cl_khr_subgroup_shuffle_relative"));
            case "__sub_group_shuffle" ->
                    List.of(byLane(NUMBERS.scalars()).as(Op.SUB_GROUP_SHUFFLE).internal());
            case "__sub_group_ballot" ->
                    List.of(
                            collective(ONCE)
                                    .takes(BOOL)
                                    .gives(UINT)
                                    .as(Op.SUB_GROUP_BALLOT)
                                    .internal());
            default -> name.startsWith(SUB_GROUP) ? combiningInSubGroup(name) : List.of();
        };
    }

    private static List<Row> combiningInSubGroup(String name) {
        String operation = name.substring(SUB_GROUP.length());
        var rows = new ArrayList<>(combining(operation, words()));
        if (operation.contains("_"))
            rows.addAll(needing(EXTENDED_TYPES, combining(operation, narrow())));
        for (Row row : rows) row.definedIn(SUB_GROUP_FILE);
        return rows;
    }

    private static List<Row> ballots(String name) {
        Slot votes = UINT.widened(4);
        Row row =
                switch (name) {
                    case "sub_group_non_uniform_broadcast" -> byLane(NUMBERS).elementWise();
                    case "sub_group_broadcast_first" ->
                            collective(NUMBERS.scalars()).takes(T).gives(T);
                    case "sub_group_ballot" -> collective(ONCE).takes(INT).gives(votes);
                    case "sub_group_inverse_ballot" -> pure(ONCE).takes(votes).gives(INT);
                    case "sub_group_ballot_bit_extract" -> pure(ONCE).takes(votes, UINT).gives(INT);
                    case "sub_group_ballot_bit_count",
                            "sub_group_ballot_inclusive_scan",
                            "sub_group_ballot_exclusive_scan",
                            "sub_group_ballot_find_lsb",
                            "sub_group_ballot_find_msb" ->
                            query().takes(votes);
                    case "get_sub_group_eq_mask",
                            "get_sub_group_ge_mask",
                            "get_sub_group_gt_mask",
                            "get_sub_group_le_mask",
                            "get_sub_group_lt_mask" ->
                            pure(ONCE).gives(votes);
                    default -> null;
                };
        return row == null ? List.of() : List.of(row.definedIn(BALLOT_FILE));
    }

    private static Row query() {
        return pure(ONCE).gives(UINT);
    }

    private static Row byLane(TypeSet types) {
        return collective(types).takes(T, UINT).gives(T);
    }

    public static Row shuffle(TypeSet types) {
        return byLane(types).definedIn(SHUFFLE_FILE).elementWise();
    }
}
