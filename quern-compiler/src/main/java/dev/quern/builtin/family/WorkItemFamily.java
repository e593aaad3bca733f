package dev.quern.builtin.family;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.TypeSet.ONCE;
import static dev.quern.options.LanguageVersion.CL2_0;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.type.EnumType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.Features;

import java.util.List;

/** Where a work-item is in its range, and the work-group barrier. */
public final class WorkItemFamily implements Family {
    private static final String FILE = "workitem/workitem.cl";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "get_work_dim" -> List.of(pure(ONCE).gives(UINT).as(Op.WORK_DIM));
            case "get_global_id" -> List.of(query(Op.GLOBAL_ID, 0));
            case "get_local_id" -> List.of(query(Op.LOCAL_ID, 0));
            case "get_group_id" -> List.of(query(Op.GROUP_ID, 0));
            case "get_global_offset" -> List.of(query(Op.GLOBAL_OFFSET, 0));
            case "get_global_size" -> List.of(query(Op.GLOBAL_SIZE, 1));
            case "get_local_size" -> List.of(query(Op.LOCAL_SIZE, 1));
            case "get_num_groups" -> List.of(query(Op.NUM_GROUPS, 1));
            case "get_enqueued_local_size" ->
                    List.of(query(Op.ENQUEUED_LOCAL_SIZE, 1).since(CL2_0));
            case "get_global_linear_id", "get_local_linear_id" ->
                    List.of(pure(ONCE).gives(SIZE).since(CL2_0).definedIn(FILE));
            case "barrier" -> List.of(collective(ONCE).takes(UINT).as(Op.BARRIER));
            case "work_group_barrier" ->
                    List.of(
                            collective(ONCE)
                                    .takes(UINT)
                                    .since(CL2_0)
                                    .orWith(Features.CLSPV)
                                    .as(Op.BARRIER),
                            collective(ONCE)
                                    .takes(UINT, Slot.type(EnumType.MEMORY_SCOPE))
                                    .since(CL2_0)
                                    .emits(new BarrierEmitter(Op.BARRIER)));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                get_work_dim get_global_id get_local_id get_group_id get_global_offset
                get_global_size get_local_size get_num_groups get_enqueued_local_size
                get_global_linear_id get_local_linear_id barrier work_group_barrier
                """);
    }

    private static Row query(Op op, int beyond) {
        return pure(ONCE).takes(UINT).gives(SIZE).emits(new Query(op, beyond));
    }

    /** Asks about any dimension. Those past the third have the value {@code beyond}. */
    private record Query(Op op, int beyond) implements Emitter {
        private static final int DIMENSIONS = 3;

        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            Type type = IrTypes.of(overload.result());
            Value dimension = arguments[0];
            Value result = Constant.of(type, beyond);
            if (dimension instanceof Constant.Scalar known) {
                return known.bits() < DIMENSIONS ? builder.emit(op, type, known) : result;
            }
            for (int i = 0; i < DIMENSIONS; i++) {
                Value chosen = builder.compare(Comparison.EQ, dimension, i);
                result = builder.select(chosen, builder.emit(op, type, Constant.i32(i)), result);
            }
            return result;
        }
    }
}
