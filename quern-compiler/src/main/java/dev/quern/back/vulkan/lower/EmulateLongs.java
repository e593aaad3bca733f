package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.SplitLongs;

import java.util.ArrayList;
import java.util.Objects;

/**
 * Does without {@code shaderInt64}. An array of 64-bit integers becomes one of vectors of words,
 * which have the same size and so the same indices. A device address is such a vector too.
 */
public final class EmulateLongs extends SplitLongs {
    private final Shader shader;

    public EmulateLongs(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        boolean changed = super.run(module);
        for (EntryPoint entry : shader.entryPoints()) {
            var functions = new ArrayList<Function>();
            for (Function fn : entry.functions())
                functions.add(Objects.requireNonNull(module.function(fn.name())));
            entry.setFunctions(functions);
        }
        return changed;
    }

    @Override
    protected Value upperProduct(Builder b, Value x, Value y, boolean isSigned) {
        return new VulkanIntegers(shader, b).upperProduct(x, y, isSigned);
    }

    @Override
    protected Value callOnWords(Builder b, Inst call, Type result, Value[] operands) {
        if (!(shader.intrinsicOf(call) instanceof Intrinsic.ElementAccess access))
            throw new IllegalStateException(call + " cannot be done in words");
        Type view = packed(access.view());
        boolean isAtomic = access.opcode() != SpvOpLoad && access.opcode() != SpvOpStore;
        if (isAtomic && !view.equals(access.view())) {
            throw new TargetException(
                    call, "a 64-bit atomic operation needs the device feature shaderInt64");
        }
        ShaderMemory memory = access.memory();
        memory.setElement(packed(memory.element()), memory.granule());
        memory.views().remove(access.view());
        memory.views().add(view);
        var onWords = new Intrinsic.ElementAccess(memory, view, access.opcode(), access.isStrict());
        return shader.call(b, onWords, result, operands);
    }
}
