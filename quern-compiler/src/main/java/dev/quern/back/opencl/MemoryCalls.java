package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.builtin.Overload;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

/**
 * Barriers, fences, copies between global and local memory, and questions about generic pointers.
 */
final class MemoryCalls {
    private MemoryCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        return switch (overload.name()) {
            case "barrier", "work_group_barrier" -> call -> barrier(call, SpvScopeWorkgroup);
            case "sub_group_barrier" -> call -> barrier(call, SpvScopeSubgroup);
            case "mem_fence" -> call -> groupFence(call, SpvMemorySemanticsAcquireReleaseMask);
            case "read_mem_fence" -> call -> groupFence(call, SpvMemorySemanticsAcquireMask);
            case "write_mem_fence" -> call -> groupFence(call, SpvMemorySemanticsReleaseMask);
            case "atomic_work_item_fence" -> call -> fence(call, Ordering.of(call, 1, 2));
            case "async_work_group_copy", "async_work_group_strided_copy" -> MemoryCalls::copy;
            case "wait_group_events" -> MemoryCalls::await;
            case "__to_global", "__to_local", "__to_private" -> MemoryCalls::narrow;
            case "get_fence" -> MemoryCalls::fenceFlags;
            default -> null;
        };
    }

    private static int barrier(Call call, int scope) {
        var ordering = new Ordering(Ordering.STRICT.order(), scope);
        if (call.count() > 1) ordering = ordering.withScope(call.value(1));
        Code code = call.code();
        return call.emit(
                SpvOpControlBarrier,
                code.uint(scope),
                code.uint(ordering.scope()),
                code.uint(ordering.semantics(call.value(0))));
    }

    private static int groupFence(Call call, int order) {
        return fence(call, new Ordering(order, SpvScopeWorkgroup));
    }

    private static int fence(Call call, Ordering ordering) {
        if (ordering.order() == 0) return 0;
        Code code = call.code();
        return call.emit(
                SpvOpMemoryBarrier,
                code.uint(ordering.scope()),
                code.uint(ordering.semantics(call.value(0))));
    }

    private static int copy(Call call) {
        Code code = call.code();
        int stride = call.count() == 5 ? call.id(3) : code.types.constant(call.value(2).type(), 1);
        return call.emit(
                SpvOpGroupAsyncCopy,
                code.uint(SpvScopeWorkgroup),
                call.id(0),
                call.id(1),
                call.id(2),
                stride,
                call.id(call.count() - 1));
    }

    private static int await(Call call) {
        int scope = call.code().uint(SpvScopeWorkgroup);
        return call.emit(SpvOpGroupWaitEvents, scope, call.id(0), call.id(1));
    }

    private static int narrow(Call call) {
        return call.emit(
                SpvOpGenericCastToPtrExplicit, call.id(0), Types.storageClass(call.type()));
    }

    private static int fenceFlags(Call call) {
        int semantics = call.emit(SpvOpGenericPtrMemSemantics, call.id(0));
        return call.emit(
                SpvOpShiftRightLogical, semantics, call.code().uint(Opcodes.FENCE_FLAG_SHIFT));
    }
}
