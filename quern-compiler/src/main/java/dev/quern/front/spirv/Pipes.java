package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.PipeFunction;
import dev.quern.builtin.PipeFunction.Action;
import dev.quern.builtin.PipeFunction.Scope;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The pipe instructions, whose operands are already the arguments of the pipe functions. */
final class Pipes {
    private Pipes() {}

    static @Nullable Operand translate(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpReadPipe, SpvOpWritePipe -> call(code, Action.MOVE, Scope.WORK_ITEM, 3);
            case SpvOpReservedReadPipe, SpvOpReservedWritePipe ->
                    call(code, Action.MOVE_RESERVED, Scope.WORK_ITEM, 3);
            case SpvOpReserveReadPipePackets, SpvOpReserveWritePipePackets ->
                    call(code, Action.RESERVE, Scope.WORK_ITEM, 3);
            case SpvOpCommitReadPipe, SpvOpCommitWritePipe ->
                    call(code, Action.COMMIT, Scope.WORK_ITEM, 1);
            case SpvOpGroupReserveReadPipePackets, SpvOpGroupReserveWritePipePackets ->
                    call(code, Action.RESERVE, scope(code, 3), 4);
            case SpvOpGroupCommitReadPipe, SpvOpGroupCommitWritePipe ->
                    call(code, Action.COMMIT, scope(code, 1), 2);
            case SpvOpGetNumPipePackets -> call(code, Action.COUNT, Scope.WORK_ITEM, 3);
            case SpvOpGetMaxPipePackets -> call(code, Action.CAPACITY, Scope.WORK_ITEM, 3);
            case SpvOpIsValidReserveId -> code.builtin("is_valid_reserve_id", code.value(3));
            default -> null;
        };
    }

    private static Scope scope(Code code, int position) {
        return Groups.isWorkGroup(code, position) ? Scope.WORK_GROUP : Scope.SUB_GROUP;
    }

    /** The end of the pipe says whether this reads or writes. */
    private static Operand call(Code code, Action action, Scope scope, int pipe) {
        if (!(code.types.handle(code.value(pipe).type()) instanceof Type.Pipe end))
            throw code.in.malformed("needs a pipe");
        List<Operand> arguments = code.values(pipe, code.in.length());
        LlvmType generic = code.types.pointer(AddressSpace.GENERIC);
        arguments.replaceAll(each ->
                each.type() instanceof LlvmType.Pointer
                        ? code.cast("addrspacecast", each, generic)
                        : each);
        return code.builtin(
                new PipeFunction(action, scope, end.access()).symbol(), _ -> true, arguments);
    }
}
