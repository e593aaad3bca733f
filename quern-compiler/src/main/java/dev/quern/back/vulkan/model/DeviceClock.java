package dev.quern.back.vulkan.model;

import static org.lwjgl.util.spvc.Spv.SpvOpReadClockKHR;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import java.util.List;

/**
 * The clock of {@code VK_KHR_shader_clock} that all invocations share. OpenCL C has no such
 * builtin, so a device that wants it calls a declaration, which this pass replaces.
 */
public record DeviceClock(Shader shader) implements Pass {
    private static final String NAME = "vulkan.clock";

    /** The low and the high word. */
    private static final Type TICKS = Type.I32.withLanes(2);

    /** Reads the 32 bits of the clock from bit {@code shift} on, which is from 1 to 31. */
    public static Value read(Builder b, int shift) {
        Module module = b.function().module();
        Function clock = module.function(NAME);
        Value ticks = b.call(clock != null ? clock : module.addFunction(NAME, TICKS, List.of()));
        return b.or(
                b.op(Op.LSHR, b.extract(ticks, 0), shift),
                b.op(Op.SHL, b.extract(ticks, 1), Integer.SIZE - shift));
    }

    @Override
    public boolean run(Module module) {
        Function clock = module.function(NAME);
        if (clock == null) return false;
        var read = new Intrinsic.Core(SpvOpReadClockKHR, false);
        for (Function fn : module.functions()) {
            for (Inst call : CallGraph.calls(fn)) {
                if (call.callee() != clock) continue;
                call.replaceWith(
                        shader.call(
                                Builder.before(call), read, TICKS, Constant.i32(SpvScopeDevice)));
            }
        }
        module.remove(clock);
        return true;
    }
}
