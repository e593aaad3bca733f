package dev.quern.back.vulkan.lower;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.abi.Parameter;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.ir.Builder;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.Pass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;

/**
 * Decides how each kernel argument is passed, and reads those that come by value from the host's
 * words. Words are legal in every kind of block, so no type needs a storage feature or a layout.
 */
public final class LowerArguments implements Pass {
    private static final int WORD = Integer.BYTES;

    private final Shader shader;

    public LowerArguments(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        for (EntryPoint entry : shader.entryPoints()) {
            var cluster = new HostValue("arguments");
            Builder b = Builder.before(entry.function().entry().afterPhis());
            for (Param param : entry.function().params()) {
                String name = entry.info().parameters().get(param.index()).name();
                HostValue holder =
                        shader.has(VulkanFeature.CLUSTER_POD) ? cluster : new HostValue(name);
                ShaderArgument argument = pass(b, entry, param, holder);
                if (argument != null) entry.arguments().put(param.index(), argument);
            }
        }
        return true;
    }

    /** Null for a pointer that is not passed as an address: the lowering of pointers binds it. */
    private @Nullable ShaderArgument pass(
            Builder b, EntryPoint entry, Param param, HostValue holder) {
        Parameter parameter = entry.info().parameters().get(param.index());
        var descriptor = new Descriptor(parameter.name());
        return switch (parameter.kind()) {
            case Parameter.Image image -> new ShaderArgument.Bound(report(image), descriptor);
            case Parameter.Sampler _ ->
                    new ShaderArgument.Bound(ReflectionOp.ARGUMENT_SAMPLER, descriptor);
            case Parameter.ByValue value -> read(b, param, holder, (int) value.layout().size());
            case Parameter.Pointer pointer ->
                    isAddress(pointer.space())
                            ? new ShaderArgument.ByValue(
                                    holder, holder.append(Long.BYTES, Long.BYTES), Long.BYTES, true)
                            : null;
            default ->
                    throw new TargetException(
                            entry.location(),
                            "Vulkan has no pipes, which '" + parameter.name() + "' is");
        };
    }

    private boolean isAddress(AddressSpace space) {
        return shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS) && space != AddressSpace.LOCAL;
    }

    private static ReflectionOp report(Parameter.Image image) {
        boolean isRead = image.access() == Access.READ_ONLY;
        if (image.shape() == ImageShape.IMAGE1D_BUFFER) {
            return isRead
                    ? ReflectionOp.ARGUMENT_UNIFORM_TEXEL_BUFFER
                    : ReflectionOp.ARGUMENT_STORAGE_TEXEL_BUFFER;
        }
        return isRead ? ReflectionOp.ARGUMENT_SAMPLED_IMAGE : ReflectionOp.ARGUMENT_STORAGE_IMAGE;
    }

    private ShaderArgument read(Builder b, Param param, HostValue holder, int size) {
        Param.ByValue struct = param.byValue();
        int offset = holder.append(size, struct != null ? struct.alignment() : size);
        var argument = new ShaderArgument.ByValue(holder, offset, size, false);
        if (param.useCount() == 0) return argument;
        if (struct == null) {
            param.replaceUsesWith(number(b, holder, offset, param.type()));
            return argument;
        }
        long padded = Math.ceilDiv(size, WORD) * (long) WORD;
        Inst copy = b.alloca(padded, Math.max(WORD, struct.alignment()));
        copy.setName(param.name());
        param.replaceUsesWith(b.cast(Op.ADDRSPACECAST, copy, param.type()));
        for (int at = 0; at < size; at += WORD)
            b.store(b.ptrAdd(copy, at), word(b, holder, offset + at, size - at), WORD);
        return argument;
    }

    private Value number(Builder b, HostValue holder, int offset, Type type) {
        var words = new ArrayList<Value>();
        int size = Lanes.bytes(type);
        for (int at = 0; at < size; at += WORD) words.add(word(b, holder, offset + at, size - at));
        return Lanes.assemble(b, words, type);
    }

    /** The word at any offset, of which only the first {@code wanted} bytes matter. */
    private Value word(Builder b, HostValue holder, int offset, int wanted) {
        Value first = shader.word(b, holder, offset / WORD);
        int skipped = offset % WORD;
        if (skipped == 0) return first;
        Value low = b.op(Op.LSHR, first, 8L * skipped);
        if (skipped + wanted <= WORD) return low;
        Value second = shader.word(b, holder, offset / WORD + 1);
        return b.or(low, b.op(Op.SHL, second, 8L * (WORD - skipped)));
    }
}
