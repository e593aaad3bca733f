package dev.quern.intel.igc;

import dev.quern.abi.ImageShape;
import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.image.Origin;
import dev.quern.front.normalize.BuiltinCalls;
import dev.quern.front.normalize.HandleOrigins;
import dev.quern.front.normalize.Inlined;
import dev.quern.intel.resource.Binding;
import dev.quern.intel.resource.KernelResources;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.Handles;
import dev.quern.ir.text.IrPrinter;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.scalar.RemoveDeadCode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces IGC's image and sampler builtins by the GenISA intrinsics that its back end takes. A
 * resource becomes a pointer whose address space holds its kind and its slot.
 */
public final class ResolveIgcBuiltins implements Pass {
    private static final String INTRINSIC = "llvm.genx.GenISA.";
    private static final String FLUSH = IgcBuiltin.PREFIX + "flush_sampler_cache";

    // IGC's numbers for the kinds of resource.
    private static final int UAV = 1;
    private static final int RESOURCE = 2;
    private static final int SAMPLER = 8;

    private static final Constant ZERO = Constant.i32(0);
    private static final Constant FLOAT_ZERO = Constant.zero(Type.F32);
    private static final List<Value> NO_OFFSETS = List.of(ZERO, ZERO, ZERO);

    private static boolean isResolved(Function fn) {
        return IgcBuiltin.named(fn) != null
                || (fn.isDeclaration() && fn.name().equals(FLUSH) && fn.returnType().isVoid());
    }

    /**
     * Resolves the calls.
     *
     * @throws TargetException if an image or a sampler cannot be traced to a kernel's argument or a
     *     literal
     */
    @Override
    public boolean run(Module module) {
        if (BuiltinCalls.calls(module, ResolveIgcBuiltins::isResolved).isEmpty()) return false;
        Inlined.intoKernels(module, ResolveIgcBuiltins::isResolved);
        for (Function fn : module.definitions()) {
            Cfg.removeUnreachable(fn);
            var calls = new ArrayList<Inst>();
            for (Block block : BlockOrder.reversePostorder(fn)) {
                for (Inst inst : block) {
                    if (inst.op() == Op.CALL && isResolved(inst.callee())) calls.add(inst);
                }
            }
            if (calls.isEmpty()) continue;
            var lowering = new Lowering(fn);
            for (Inst call : calls) call.replaceWith(lowering.lower(call));
            new RemoveDeadCode().run(fn);
        }
        for (Function fn : module.functions()) {
            if (isResolved(fn)) module.remove(fn);
        }
        HandleOrigins.removeConversions(module);
        return true;
    }

    /** Lowers the calls of one kernel, in the order they run. */
    private static final class Lowering {
        private final Builder b;
        private final Map<Origin, Binding> images = new HashMap<>();
        private final Map<Origin, Integer> samplers = new HashMap<>();

        Lowering(Function fn) {
            b = new Builder(fn.entry());
            if (!fn.isKernel()) return;
            for (Binding binding : new KernelResources(fn).bindings(Binding.Mode.TABLE)) {
                if (binding.kind() == Binding.Kind.SAMPLER)
                    samplers.put(binding.origin(), binding.slot());
                else images.put(binding.origin(), binding);
            }
        }

        Value lower(Inst call) {
            b.moveBefore(call);
            IgcBuiltin builtin = IgcBuiltin.named(call.callee());
            if (builtin == null) return intrinsic("flushsampler", Type.VOID, List.of(), List.of());
            builtin.check(call);
            boolean samples = builtin.operation().samples();
            Value coordinate = call.operand(samples ? 2 : 1);
            Value zero = samples ? FLOAT_ZERO : ZERO;
            List<Value> place = IgcBuiltin.lanes(b, coordinate, builtin.shape().axes(), zero, 3);
            Value image = image(call);
            String name = builtin.operation().intrinsic;
            Type result = call.type();
            return switch (builtin.operation()) {
                case SAMPLE -> {
                    List<Value> numbers =
                            join(List.of(call.operand(3)), place, List.of(FLOAT_ZERO));
                    yield sample(call, name, image, numbers);
                }
                case SAMPLE_BY_GRADIENTS ->
                        sample(call, name, image, withGradients(call, builtin.shape(), place));
                case LOAD -> {
                    // The mip level goes between the second coordinate and the third.
                    place.add(2, call.operand(2));
                    List<Value> arguments = join(place, List.of(image), NO_OFFSETS);
                    yield intrinsic(name, result, List.of(result, image.type()), arguments);
                }
                case LOAD_WRITABLE -> {
                    List<Value> arguments = join(List.of(image), place, List.of(call.operand(2)));
                    Type texel = Type.F32.withLanes(4);
                    Value loaded = intrinsic(name, texel, List.of(image.type()), arguments);
                    yield b.cast(Op.BITCAST, loaded, result);
                }
                case LOAD_CONTROL ->
                        intrinsic(
                                name,
                                result,
                                List.of(result, Type.I32, image.type()),
                                join(place, List.of(ZERO, image), NO_OFFSETS));
                case LOAD_SAMPLE -> loadSample(call, name, image, place);
                case WRITE -> write(call, name, image, place);
            };
        }

        private static List<Value> join(List<Value> first, List<Value> second, List<Value> third) {
            var all = new ArrayList<>(first);
            all.addAll(second);
            all.addAll(third);
            return all;
        }

        private Value sample(Inst call, String name, Value image, List<Value> numbers) {
            Value sampler = sampler(call);
            return intrinsic(
                    name,
                    call.type(),
                    List.of(call.type(), Type.F32, image.type(), sampler.type()),
                    join(numbers, List.of(image, sampler), NO_OFFSETS));
        }

        private List<Value> withGradients(Inst call, ImageShape shape, List<Value> place) {
            List<Value> alongX =
                    IgcBuiltin.lanes(b, call.operand(3), shape.dimensions(), FLOAT_ZERO, 3);
            List<Value> alongY =
                    IgcBuiltin.lanes(b, call.operand(4), shape.dimensions(), FLOAT_ZERO, 3);
            var numbers = new ArrayList<Value>();
            for (int axis = 0; axis < 3; axis++)
                numbers.addAll(List.of(place.get(axis), alongX.get(axis), alongY.get(axis)));
            numbers.addAll(List.of(FLOAT_ZERO, FLOAT_ZERO));
            return numbers;
        }

        private Value loadSample(Inst call, String name, Value image, List<Value> place) {
            List<Value> first = IgcBuiltin.lanes(b, call.operand(3), 2, ZERO, 2);
            first.replaceAll(word -> b.cast(Op.BITCAST, word, Type.I32));
            first.addFirst(call.operand(2));
            first.addAll(place);
            return intrinsic(
                    name,
                    call.type(),
                    List.of(call.type(), image.type()),
                    join(first, List.of(ZERO, image), NO_OFFSETS));
        }

        private Value write(Inst call, String name, Value image, List<Value> place) {
            Value given = call.operand(2);
            Value color = b.cast(Op.BITCAST, given, given.type().withElement(Type.F32));
            List<Value> rest =
                    IgcBuiltin.lanes(
                            b, color, color.type().lanes(), Constant.undefined(Type.F32), 4);
            rest.addFirst(call.operand(3));
            return intrinsic(
                    name, Type.VOID, List.of(image.type()), join(List.of(image), place, rest));
        }

        private static Type resource(int kind, int slot) {
            return Handles.foreignPointer(((kind + 1) << 16) | slot);
        }

        private Value image(Inst call) {
            Binding binding =
                    HandleOrigins.image(call, 0) instanceof Param param
                            ? images.get(new Origin.Argument(param.index()))
                            : null;
            if (binding == null) throw HandleOrigins.lost(call, 0, "image");
            int kind = binding.kind() == Binding.Kind.SRV ? RESOURCE : UAV;
            Type pointer = resource(kind, binding.slot());
            return intrinsic(
                    "GetBufferPtr",
                    pointer,
                    List.of(pointer),
                    List.of(Constant.i32(binding.slot()), Constant.i32(kind)));
        }

        /** A literal takes the next slot at its first use. */
        private Value sampler(Inst call) {
            Value origin = HandleOrigins.of(call.operand(1));
            Integer slot =
                    origin instanceof Param param
                            ? samplers.get(new Origin.Argument(param.index()))
                            : null;
            if (origin instanceof Constant.Scalar bits && bits.type().isInteger()) {
                var literal = new Origin.Literal((int) bits.bits());
                samplers.putIfAbsent(literal, samplers.size());
                slot = samplers.get(literal);
            }
            if (slot == null) throw HandleOrigins.lost(call, 1, "sampler");
            return Constant.zero(resource(SAMPLER, slot));
        }

        private Value intrinsic(
                String stem, Type result, List<Type> overloaded, List<Value> arguments) {
            String name = IrPrinter.intrinsicName(INTRINSIC + stem, overloaded);
            List<Type> types = Value.types(arguments);
            return b.call(b.function().module().declare(name, result, types), arguments);
        }
    }
}
