package dev.quern.intel.igc;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageShape;
import dev.quern.abi.SamplerState;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.front.normalize.BuiltinCalls;
import dev.quern.front.normalize.HandleOrigins;
import dev.quern.front.normalize.Inlined;
import dev.quern.intel.resource.SamplerEncoding;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the calls of IGC's image, sampler and media builtins into calls of OpenCL C's. */
public final class IgcCalls {
    private static final String MOTION = IgcBuiltin.PREFIX + "vme_";
    private static final Pattern MEDIA_BLOCK =
            Pattern.compile("media_block_(read|write)_u(c|s|i)(?:har|hort|nt)(\\d*)");
    private static final Pattern BLOCK = Pattern.compile("simd_media_block_(read|write)_(\\d)");

    private final Module module;
    private final Builtins builtins;

    public IgcCalls(Module module, Builtins builtins) {
        this.module = module;
        this.builtins = builtins;
    }

    /**
     * Motion estimation has no model outside Intel's hardware, so it is only analysed and exported.
     */
    public static boolean staysACall(Function fn) {
        return fn.name().startsWith(MOTION);
    }

    private static boolean isIgcs(Function fn) {
        return fn.isDeclaration() && fn.name().startsWith(IgcBuiltin.PREFIX);
    }

    public void run() {
        if (module.functions().stream().noneMatch(IgcCalls::isIgcs)) return;
        Inlined.intoKernels(module, IgcCalls::isIgcs);
        List<Inst> calls = BuiltinCalls.calls(module, IgcCalls::isIgcs);
        for (Inst call : calls) {
            if (staysACall(call.callee()) && module.function(call.callee().name()) == call.callee())
                module.remove(call.callee());
        }
        for (Inst call : calls) {
            Value result =
                    staysACall(call.callee())
                            ? withHandles(call)
                            : translate(Builder.before(call), call);
            if (result == null) continue;
            if (!call.type().isVoid() && !result.type().equals(call.type()))
                throw IgcBuiltin.mistyped(call);
            call.replaceWith(result);
        }
        HandleOrigins.removeConversions(module);
        new RemoveUnusedSymbols().run(module);
    }

    /** Null is for a name that is not known. */
    private @Nullable Value translate(Builder b, Inst call) {
        IgcBuiltin texels = IgcBuiltin.named(call.callee());
        if (texels != null) return onTexels(b, call, texels);
        String name = call.callee().name().substring(IgcBuiltin.PREFIX.length());
        if (name.equals("flush_sampler_cache")) return b.emit(Op.FENCE, Type.VOID);
        if (call.operandCount() == 0) return null;
        return switch (name) {
            case "get_image_width",
                    "get_image_height",
                    "get_image_depth",
                    "get_image_channel_order",
                    "get_image_channel_data_type",
                    "get_image_num_mip_levels" ->
                    query(call, name);
            case "get_image_array_size", "get_image1d_array_size", "get_image2d_array_size" ->
                    b.resize(query(call, "get_image_array_size"), Type.I32, false);
            case "get_address_mode" -> addressMode(b, samplerBits(b, call));
            // The answer is in IGC's legacy encoding, as the address mode is.
            case "is_normalized_coords" -> b.op(Op.SHL, b.op(Op.AND, samplerBits(b, call), 1), 3);
            // Quern's samplers need no workaround for coordinates just below zero.
            case "get_snap_wa_reqd" -> Constant.i32(0);
            default -> onMedia(b, call, name);
        };
    }

    private Value query(Inst call, String name) {
        return builtin(call, name, List.of(HandleOrigins.image(call, 0)));
    }

    private static Value samplerBits(Builder b, Inst call) {
        return b.emit(Op.SAMPLER_BITS, Type.I32, HandleOrigins.sampler(call, 0));
    }

    /** Looks the mode up in a constant that has four bits for each. */
    private static Value addressMode(Builder b, Value bits) {
        int table = 0;
        for (Addressing mode : Addressing.values()) {
            var sampler = new SamplerState(false, mode, Filter.NEAREST);
            table |= (int) SamplerEncoding.LEGACY.encode(sampler) << (4 * mode.ordinal());
        }
        Value place = b.op(Op.SHL, b.op(Op.AND, bits, 0x0E), 1);
        return b.op(Op.AND, b.op(Op.LSHR, Constant.i32(table), place), 0xF);
    }

    private @Nullable Value onMedia(Builder b, Inst call, String name) {
        var arguments = new ArrayList<>(List.of(call.operands()));
        Matcher media = MEDIA_BLOCK.matcher(name);
        if (media.matches()) {
            arguments.removeFirst();
            arguments.add(HandleOrigins.image(call, 0));
            return builtin(
                    call, media.replaceFirst("intel_sub_group_media_block_$1_u$2$3"), arguments);
        }
        Matcher block = BLOCK.matcher(name);
        if (block.matches()) {
            arguments.set(0, HandleOrigins.image(call, 0));
            String transfer = block.replaceFirst("intel_sub_group_block_$1$2").replace("1", "");
            return builtin(call, transfer, arguments);
        }
        String analytics = "intel_work_group_" + name.replace("_SLM", "");
        int last = arguments.size() - 1;
        if (!name.startsWith("va_") || !builtins.has(analytics) || last < 2) return null;
        arguments.set(last - 1, HandleOrigins.image(call, last - 1));
        arguments.set(last, HandleOrigins.sampler(call, last));
        // IGC always takes two sizes, and a centroid has only the vertical one.
        if (name.equals("va_centroid") && arguments.get(2).type().lanes() == 2)
            arguments.set(2, b.extract(arguments.get(2), 1));
        return builtin(call, analytics, arguments);
    }

    private Value onTexels(Builder b, Inst call, IgcBuiltin builtin) {
        builtin.check(call);
        boolean samples = builtin.operation().samples();
        var arguments = new ArrayList<>(List.of(HandleOrigins.image(call, 0)));
        if (samples) arguments.add(HandleOrigins.sampler(call, 1));
        arguments.add(padded(b, call.operand(samples ? 2 : 1)));
        switch (builtin.operation()) {
            case SAMPLE -> {
                if (!Constant.matches(call.operand(3), 0)) arguments.add(call.operand(3));
            }
            case SAMPLE_BY_GRADIENTS ->
                    arguments.addAll(
                            List.of(padded(b, call.operand(3)), padded(b, call.operand(4))));
            case LOAD, LOAD_WRITABLE -> {
                if (!Constant.matches(call.operand(2), 0))
                    sampleLevel(b, call, builtin.shape(), arguments);
            }
            case WRITE -> {
                return write(b, call, arguments);
            }
            default -> throw new TargetException(call, "multisampled images are not supported");
        }
        // IGC's library reads signed texels as floats, and reinterprets them.
        boolean isSigned =
                call.type().isFloat()
                        && call.useCount() > 0
                        && call.users().stream()
                                .allMatch(
                                        user -> user.op() == Op.BITCAST && user.type().isInteger());
        String read = call.type().isFloat() ? "read_imagef" : "read_imageui";
        Value texel = builtin(call, isSigned ? "read_imagei" : read, arguments);
        Constant zero = Constant.zero(Type.F32);
        if (!texel.type().isVector())
            texel = b.vector(List.of(texel, zero, zero, Constant.real(Type.F32, 1)));
        return b.cast(Op.BITCAST, texel, call.type());
    }

    /** OpenCL C has no vectors of three coordinates. */
    private static Value padded(Builder b, Value value) {
        return value.type().lanes() == 3
                ? b.shuffle(value, Constant.zero(value.type()), 0, 1, 2, 3)
                : value;
    }

    /**
     * OpenCL C reaches another mip level only through a sampler, so this samples at the texel's
     * centre.
     */
    private void sampleLevel(Builder b, Inst call, ImageShape shape, List<Value> arguments) {
        Value whole = arguments.removeLast();
        Value level = call.operand(2);
        Value place = b.cast(Op.SITOFP, whole, whole.type().withElement(Type.F32));
        List<Value> lanes =
                IgcBuiltin.lanes(b, place, place.type().lanes(), place, place.type().lanes());
        for (int axis = 0; axis < shape.dimensions(); axis++) {
            Value full = query(call, "get_image_" + List.of("width", "height", "depth").get(axis));
            Value size =
                    b.op(Op.UMAX, b.op(Op.LSHR, full, b.op(Op.AND, level, Integer.SIZE - 1)), 1);
            Value centre = b.op(Op.FADD, lanes.get(axis), Constant.real(Type.F32, 0.5));
            lanes.set(axis, b.op(Op.FDIV, centre, b.cast(Op.UITOFP, size, Type.F32)));
        }
        int bits = new SamplerState(true, Addressing.CLAMP_TO_EDGE, Filter.NEAREST).bits();
        arguments.add(b.emit(Op.MAKE_SAMPLER, Type.Handle.SAMPLER, Constant.i32(bits)));
        arguments.addAll(List.of(b.vector(lanes), b.cast(Op.SITOFP, level, Type.F32)));
    }

    /** IGC's library passes float colors as the integers with the same bits. */
    private Value write(Builder b, Inst call, List<Value> arguments) {
        Value color = call.operand(2);
        if (color instanceof Inst cast
                && cast.op() == Op.BITCAST
                && cast.operand(0).type().equals(color.type().withElement(Type.F32))) {
            color = cast.operand(0);
        }
        if (!Constant.matches(call.operand(3), 0)) arguments.add(call.operand(3));
        int channels = ((Type.Image) arguments.getFirst().type()).shape().isDepth() ? 1 : 4;
        Constant zero = Constant.zero(color.type().element());
        arguments.add(b.vector(IgcBuiltin.lanes(b, color, color.type().lanes(), zero, channels)));
        return builtin(call, color.type().isFloat() ? "write_imagef" : "write_imageui", arguments);
    }

    /** Calls the overload that takes these arguments, ahead of the call that it stands in for. */
    private Value builtin(Inst call, String name, List<Value> arguments) {
        Overload overload = BuiltinCalls.overload(builtins, name, Value.types(arguments));
        if (overload != null)
            return Builder.before(call).call(overload.declareIn(module), arguments);
        throw new TargetException(
                call,
                "'%s' stands for '%s', which does not take such an image or such arguments"
                        .formatted(call.callee().name(), name));
    }

    /** Rebuilds a motion-estimation call with image and sampler operands, for analysis to trace. */
    private Value withHandles(Inst call) {
        String name = call.callee().name();
        Value[] arguments = call.operands();
        if (name.startsWith(MOTION + "send_")) {
            boolean isNew = name.contains("_new");
            int first = isNew ? 1 : 3;
            int images = isNew || name.endsWith("sic") ? 3 : 2;
            if (arguments.length < first + images + (isNew ? 1 : 0))
                throw IgcBuiltin.mistyped(call);
            for (int i = first; i < first + images; i++)
                arguments[i] = HandleOrigins.image(call, i);
            if (isNew) arguments[first + images] = HandleOrigins.sampler(call, first + images);
        }
        List<Type> types = Value.types(List.of(arguments));
        Function callee = module.declare(name, call.type(), types);
        callee.traits().add(Function.Trait.CONVERGENT);
        if (!callee.parameterTypes().equals(types)) throw IgcBuiltin.mistyped(call);
        return Builder.before(call).call(callee, arguments);
    }
}
