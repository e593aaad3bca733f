package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpImageFetch;
import static org.lwjgl.util.spvc.Spv.SpvOpImageQueryLevels;
import static org.lwjgl.util.spvc.Spv.SpvOpImageQuerySize;
import static org.lwjgl.util.spvc.Spv.SpvOpImageQuerySizeLod;
import static org.lwjgl.util.spvc.Spv.SpvOpImageRead;
import static org.lwjgl.util.spvc.Spv.SpvOpImageSampleExplicitLod;
import static org.lwjgl.util.spvc.Spv.SpvOpImageWrite;

import dev.quern.abi.Access;
import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageField;
import dev.quern.abi.ImageShape;
import dev.quern.abi.SamplerState;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.image.ImageCall;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Turns image builtins into Vulkan's image instructions on the kernel's own arguments.
 *
 * <p>Vulkan only allows unnormalized coordinates on the one level of a plain 1D or 2D image, with
 * clamping. Any other read goes through a normalized twin of its sampler, and divides by the size.
 */
public final class LowerImages implements Pass {
    private static final int NORMALIZED = 0x01;
    private static final int LINEAR = 0x20;
    private static final Set<Op> QUERIES = Set.of(Op.IMAGE_INFO, Op.IMAGE_DATA, Op.SAMPLER_BITS);

    private final Shader shader;

    public LowerImages(Shader shader) {
        this.shader = shader;
    }

    /** Whether the builtin of this name is to stay a call until this pass. */
    public static boolean handles(String name) {
        return ImageCall.readsOrWrites(name);
    }

    @Override
    public boolean run(Module module) {
        for (EntryPoint entry : shader.entryPoints()) new Kernel(entry).run();
        return true;
    }

    private final class Kernel {
        private final EntryPoint entry;
        private final Builder b;
        private final Map<Value, ScalarType> channels = new HashMap<>();

        /** The sampler arguments for which the host binds a normalized twin. */
        private final Set<Value> twinned = new HashSet<>();

        Kernel(EntryPoint entry) {
            this.entry = entry;
            b = new Builder(entry.function().entry());
        }

        void run() {
            var calls = new ArrayList<ImageCall>();
            var others = new ArrayList<Inst>();
            for (Function fn : entry.functions()) {
                for (Inst inst : fn.instructions()) {
                    ImageCall call = ImageCall.of(inst);
                    if (call != null) calls.add(survey(call));
                    else if (QUERIES.contains(inst.op())) others.add(inst);
                }
            }
            for (ImageCall call : calls) {
                b.moveBefore(call.inst());
                call.inst()
                        .replaceWith(call.kind() == ImageCall.Kind.READ ? read(call) : write(call));
            }
            for (Inst inst : others) {
                b.moveBefore(inst);
                inst.replaceWith(query(inst));
            }
        }

        private ImageCall survey(ImageCall call) {
            Param image = image(call.inst());
            channels.putIfAbsent(image, Objects.requireNonNull(call.sampledType()));
            if (call.samplerOperand() >= 0 && mustNormalize(call))
                twinned.add(call.inst().operand(1));
            return call;
        }

        private static boolean mustNormalize(ImageCall call) {
            ImageShape shape = typeOf(call.inst().operand(0)).shape();
            return shape.axes() != shape.dimensions()
                    || shape == ImageShape.IMAGE3D
                    || call.inst().operandCount() > 3;
        }

        private Param image(Inst user) {
            if (user.operand(0) instanceof Param param
                    && user.parent().function() == entry.function()) return param;
            throw new TargetException(
                    user,
                    "Vulkan needs to know which argument this image is when the kernel is compiled");
        }

        private static Type.Image typeOf(Value image) {
            return (Type.Image) image.type();
        }

        private Descriptor descriptor(Param param) {
            ShaderArgument argument = entry.arguments().get(param.index());
            return ((ShaderArgument.Bound) Objects.requireNonNull(argument)).descriptor();
        }

        private Value query(Inst inst) {
            if (inst.op() != Op.IMAGE_INFO) {
                throw new TargetException(inst, "Vulkan gives no access to the bytes of an image");
            }
            Param image = image(inst);
            return switch (ImageField.numbered((int) ((Constant.Scalar) inst.operand(1)).bits())) {
                case CHANNEL_ORDER -> fact(ReflectionOp.IMAGE_CHANNEL_ORDER_PUSH_CONSTANT, image);
                case CHANNEL_TYPE -> fact(ReflectionOp.IMAGE_CHANNEL_TYPE_PUSH_CONSTANT, image);
                case WIDTH, ROW_LENGTH -> size(image).getFirst();
                case HEIGHT -> size(image).get(1);
                case DEPTH, LAYERS -> size(image).getLast();
                case MIP_LEVELS ->
                        hasLevels(image)
                                ? ask(SpvOpImageQueryLevels, image, Type.I32)
                                : Constant.i32(1);
            };
        }

        private Value fact(ReflectionOp report, Param argument) {
            return shader.word(b, entry.fact(report, argument.index()), 0);
        }

        private static boolean hasLevels(Param image) {
            Type.Image type = typeOf(image);
            return type.access() == Access.READ_ONLY && type.shape() != ImageShape.IMAGE1D_BUFFER;
        }

        private List<Value> size(Param image) {
            int opcode = hasLevels(image) ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize;
            return Lanes.of(
                    b, ask(opcode, image, Type.I32.withLanes(typeOf(image).shape().axes())));
        }

        private Value ask(int opcode, Param image, Type result) {
            ScalarType channel = channels.getOrDefault(image, ScalarType.FLOAT);
            var query =
                    new Intrinsic.ImageAccess(
                            opcode, descriptor(image), typeOf(image), channel, null, true);
            return shader.call(b, query, result);
        }

        private Value access(
                int opcode, ImageCall call, @Nullable Descriptor sampler, Value... operands) {
            Param image = image(call.inst());
            ScalarType channel = Objects.requireNonNull(call.sampledType());
            boolean isPure = typeOf(image).access() == Access.READ_ONLY;
            var access =
                    new Intrinsic.ImageAccess(
                            opcode, descriptor(image), typeOf(image), channel, sampler, isPure);
            Type texel = (channel == ScalarType.FLOAT ? Type.F32 : Type.I32).withLanes(4);
            return shader.call(b, access, opcode == SpvOpImageWrite ? Type.VOID : texel, operands);
        }

        private List<Value> coordinate(ImageCall call) {
            int axes = typeOf(call.inst().operand(0)).shape().axes();
            return Lanes.of(b, call.coordinate()).subList(0, axes);
        }

        private Value write(ImageCall call) {
            if (call.inst().operandCount() > 3) {
                throw new TargetException(
                        call.inst(), "Vulkan cannot choose the mip level of a write");
            }
            Value color = call.inst().operand(2);
            if (!color.type().isVector()) color = b.splat(color, 4);
            if (color.type().isFloat()) color = b.cast(Op.FPEXT, color, Type.F32.withLanes(4));
            return access(SpvOpImageWrite, call, null, b.vector(coordinate(call)), color);
        }

        private Value read(ImageCall call) {
            Inst inst = call.inst();
            boolean isStorage = typeOf(inst.operand(0)).access() != Access.READ_ONLY;
            boolean isSampled = call.samplerOperand() >= 0;
            if (isStorage && isSampled)
                throw new TargetException(inst, "Vulkan cannot sample a read_write image");
            if (isStorage && !shader.options().readsStorageImages()) {
                throw new TargetException(
                        inst,
                        "reading a read_write image needs the device feature shaderStorageImageReadWithoutFormat");
            }
            int opcode = isStorage ? SpvOpImageRead : SpvOpImageFetch;
            Value texel =
                    isSampled
                            ? sample(call)
                            : access(opcode, call, null, b.vector(coordinate(call)));
            return inst.type().isVector()
                    ? b.cast(Op.FPTRUNC, texel, inst.type())
                    : b.extract(texel, 0);
        }

        private Value sample(ImageCall call) {
            Value sampler = call.inst().operand(1);
            boolean isWhole = call.coordinate().type().isInteger();
            if (sampler instanceof Param param) {
                Value bits = null;
                if (twinned.contains(param)) {
                    Value mask = fact(ReflectionOp.NORMALIZED_SAMPLER_MASK_PUSH_CONSTANT, param);
                    bits = isWhole ? Constant.i32(0) : mask;
                }
                return sample(call, descriptor(param), bits);
            }
            int bits = literal(call.inst(), sampler);
            // An integer coordinate names a texel, whatever the sampler's filter and units.
            Addressing addressing = SamplerState.ofBits(bits).addressing();
            if (isWhole && mustFetch(call, addressing)) return fetchClamped(call);
            if (isWhole) bits = new SamplerState(false, addressing, Filter.NEAREST).bits();
            boolean wraps =
                    addressing == Addressing.REPEAT || addressing == Addressing.MIRRORED_REPEAT;
            if (!wraps && !mustNormalize(call))
                return sample(call, shader.literalSampler(bits), null);
            return sample(call, shader.literalSampler(bits | NORMALIZED), Constant.i32(bits));
        }

        /** HLSL cannot sample an image of integers. */
        private boolean mustFetch(ImageCall call, Addressing addressing) {
            return shader.has(VulkanFeature.TRANSLATED)
                    && call.sampledType() != ScalarType.FLOAT
                    && (addressing == Addressing.NONE || addressing == Addressing.CLAMP_TO_EDGE);
        }

        private Value fetchClamped(ImageCall call) {
            List<Value> size = size(image(call.inst()));
            var place = new ArrayList<>(coordinate(call));
            for (int axis = 0; axis < place.size(); axis++) {
                Value last = b.op(Op.SUB, size.get(axis), 1);
                place.set(axis, b.op(Op.SMIN, b.op(Op.SMAX, place.get(axis), 0), last));
            }
            return access(SpvOpImageFetch, call, null, b.vector(place));
        }

        private static int literal(Inst user, Value sampler) {
            if (!(sampler.is(Op.MAKE_SAMPLER)
                    && ((Inst) sampler).operand(0) instanceof Constant.Scalar bits
                    && SamplerState.isValid((int) bits.bits()))) {
                throw new TargetException(
                        user,
                        "Vulkan needs to know which sampler this is when the kernel is compiled");
            }
            SamplerState state = SamplerState.ofBits((int) bits.bits());
            if (state.addressing() == Addressing.MIRRORED_REPEAT_101) {
                throw new TargetException(
                        user, "Vulkan has no sampler that mirrors without repeating the edge");
            }
            return state.bits();
        }

        /** Samples, after normalizing for the sampler {@code original} if that is not null. */
        private Value sample(ImageCall call, Descriptor sampler, @Nullable Value original) {
            Inst inst = call.inst();
            int dimensions = typeOf(inst.operand(0)).shape().dimensions();
            var place = new ArrayList<>(coordinate(call));
            for (int axis = 0; axis < place.size(); axis++) {
                Value x = place.get(axis);
                boolean isLayer = axis == dimensions;
                if (x.type().isInteger()) {
                    x = b.cast(Op.SITOFP, x, Type.F32);
                    // A literal sampler is made nearest, but an argument may filter linearly.
                    if (!isLayer && inst.operand(1) instanceof Param) x = middle(x);
                } else if (isLayer) {
                    x = whole(Op.RINT, x);
                }
                if (!isLayer && original != null)
                    x = normalize(x, size(image(inst)).get(axis), original);
                place.set(axis, x);
            }
            var operands = new ArrayList<>(List.of(b.vector(place)));
            for (int i = 3; i < inst.operandCount(); i++) {
                List<Value> lanes = Lanes.of(b, inst.operand(i));
                operands.add(b.vector(lanes.subList(0, Math.min(lanes.size(), dimensions))));
            }
            if (operands.size() == 1) operands.add(Constant.zero(Type.F32));
            return access(
                    SpvOpImageSampleExplicitLod, call, sampler, operands.toArray(new Value[0]));
        }

        /** A nearest filter reads at the texel's centre, so the division's error is harmless. */
        private Value normalize(Value x, Value size, Value bits) {
            Value aimed = b.select(lacks(bits, LINEAR), middle(whole(Op.FLOOR, x)), x);
            Inst scaled = b.op(Op.FDIV, aimed, b.cast(Op.UITOFP, size, Type.F32));
            scaled.setFlags(Flags.RECIPROCAL);
            return b.select(lacks(bits, NORMALIZED), scaled, x);
        }

        /** OpenCL leaves a coordinate that is not finite undefined. */
        private Value whole(Op rounding, Value x) {
            return b.op(rounding, x).withFlags(Flags.FINITE | Flags.NO_SIGNED_ZEROS);
        }

        private Value middle(Value whole) {
            return b.op(Op.FADD, whole, Constant.real(Type.F32, 0.5));
        }

        private Value lacks(Value bits, int bit) {
            return b.compare(Comparison.EQ, b.op(Op.AND, bits, bit), 0);
        }
    }
}
