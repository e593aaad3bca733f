package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.back.spirv.Section;
import dev.quern.builtin.Overload;
import dev.quern.builtin.PipeFunction;

import org.jspecify.annotations.Nullable;

/** The pipe functions, whose arguments are already those of SPIR-V's instructions. */
final class PipeCalls {
    private PipeCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        if (overload.name().equals("is_valid_reserve_id"))
            return call -> call.emitTest(SpvOpIsValidReserveId, call.id(0));
        PipeFunction function = PipeFunction.withSymbol(overload.name());
        if (function == null) return null;
        return switch (function.scope()) {
            case WORK_ITEM -> call -> call.emit(opcode(function), call.ids());
            case SUB_GROUP -> call -> inGroup(call, function, SpvScopeSubgroup);
            case WORK_GROUP -> call -> inGroup(call, function, SpvScopeWorkgroup);
        };
    }

    private static int opcode(PipeFunction function) {
        boolean reads = function.reads();
        return switch (function.action()) {
            case MOVE -> reads ? SpvOpReadPipe : SpvOpWritePipe;
            case MOVE_RESERVED -> reads ? SpvOpReservedReadPipe : SpvOpReservedWritePipe;
            case RESERVE -> reads ? SpvOpReserveReadPipePackets : SpvOpReserveWritePipePackets;
            case COMMIT -> reads ? SpvOpCommitReadPipe : SpvOpCommitWritePipe;
            case COUNT -> SpvOpGetNumPipePackets;
            case CAPACITY -> SpvOpGetMaxPipePackets;
        };
    }

    private static int inGroup(Call call, PipeFunction function, int scope) {
        int reserve =
                function.reads()
                        ? SpvOpGroupReserveReadPipePackets
                        : SpvOpGroupReserveWritePipePackets;
        int commit = function.reads() ? SpvOpGroupCommitReadPipe : SpvOpGroupCommitWritePipe;
        int opcode = function.action() == PipeFunction.Action.RESERVE ? reserve : commit;
        return call.emit(opcode, Section.concat(new int[] {call.code().uint(scope)}, call.ids()));
    }
}
