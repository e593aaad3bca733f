package dev.quern.builtin.family;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Overload;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * A barrier with flags and perhaps a memory scope. The IR's barriers order memory only within their
 * group, so a wider scope takes a fence on each side.
 */
record BarrierEmitter(Op barrier) implements Emitter {
    private static final int WORK_ITEM_SCOPE = 0;
    private static final int WORK_GROUP_SCOPE = 1;
    private static final int SUB_GROUP_SCOPE = 4;

    @Override
    public Value emit(Builder builder, Overload overload, Value[] arguments) {
        boolean isWider = arguments.length > 1 && reachesOthers(arguments[0], arguments[1]);
        if (isWider) builder.emit(Op.FENCE, Type.VOID);
        Value made =
                barrier == Op.BARRIER
                        ? builder.emit(barrier, Type.VOID, arguments[0])
                        : builder.emit(barrier, Type.VOID);
        if (isWider) builder.emit(Op.FENCE, Type.VOID);
        return made;
    }

    private boolean reachesOthers(Value flags, Value scope) {
        if (Constant.matches(scope, WORK_ITEM_SCOPE) || Constant.matches(scope, SUB_GROUP_SCOPE))
            return false;
        boolean staysInGroup =
                Constant.matches(scope, WORK_GROUP_SCOPE) || Constant.matches(flags, Fences.LOCAL);
        return barrier != Op.BARRIER || !staysInGroup;
    }
}
