package dev.quern.vulkan.lower;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageField;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Copies a module, and gives its kernel the interface that the device calls.
 *
 * <p>A variable that the host reads becomes a pointer argument, which is passed down to the
 * functions that need it. An image that is sampled in software becomes a pointer to its texels and
 * an int for each size that is used; a sampler becomes an int, which nothing reads. A view of a
 * buffer gets an int for its start, since a descriptor cannot start at just any byte.
 */
final class AddArguments {
    private static final Type POINTER = Type.pointer(AddressSpace.GLOBAL);
    private static final DataLayout WORD = new DataLayout.Numeric(ScalarType.UINT, 1);
    private static final Parameter.Kind BUFFER =
            new Parameter.Pointer(AddressSpace.GLOBAL, WORD, false, false, false);
    private static final Parameter.Kind UNSHARED_BUFFER =
            new Parameter.Pointer(AddressSpace.GLOBAL, WORD, false, true, false);
    private static final Parameter.Kind TEXELS_TO_READ =
            new Parameter.Pointer(AddressSpace.GLOBAL, WORD, true, false, false);

    private final Function kernel;
    private final Variant variant;
    private final Map<Global, Extra> variables;
    private final Module module;
    private final Map<Function, Function> copies = new HashMap<>();
    private final Map<Function, List<Global>> needs = new HashMap<>();
    private final List<Extra> extras = new ArrayList<>();

    /** {@code variables} are those to pass, in a fixed order. */
    AddArguments(Function kernel, Variant variant, Map<Global, Extra> variables) {
        this.kernel = kernel;
        this.variant = variant;
        this.variables = variables;
        module = new Module(kernel.module().pointerBits());
    }

    /** {@code globals} are all the program's, on whose order their places in memory depend. */
    VariantLowering.Result run(List<Global> globals) {
        var all = new LinkedHashSet<>(globals);
        all.addAll(kernel.module().globals());
        all.removeAll(variables.keySet());
        for (Global global : all) module.addGlobal(global);
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) copy(fn);
        return new VariantLowering.Result(module, extras, variant.checksBounds() ? checks() : null);
    }

    private BoundsChecks checks() {
        int first = kernel.params().size();
        var extents = new HashMap<Integer, BoundsChecks.Extent>();
        for (int i = 0; i < extras.size(); i++) {
            if (!(extras.get(i) instanceof Extra.Size(int argument))) continue;
            int start = extras.indexOf(new Extra.ViewStart(argument));
            extents.put(
                    argument, new BoundsChecks.Extent(start < 0 ? null : first + start, first + i));
        }
        var checks =
                new BoundsChecks(
                        first + extras.indexOf(new Extra.Control()),
                        extents,
                        !variant.checksLoopCap());
        if (variant.toleratesReads()) checks.tolerateReads(ControlBlock.SIZE);
        return checks;
    }

    private void copy(Function original) {
        List<Global> needed = variablesUsedBy(original);
        needs.put(original, needed);
        List<Type> types = original.parameterTypes();
        for (Global _ : needed) types.add(POINTER);
        if (original == kernel) planKernel(needed, types);
        Function copy = module.addFunction(original.name(), original.returnType(), types);
        copies.put(original, copy);
        copy.traits().addAll(original.traits());
        copy.setLocation(original.location());
        for (Param param : original.params()) {
            copy.param(param.index()).setName(param.name());
            copy.param(param.index()).setByValue(param.byValue());
        }
        var cloner = new Cloner(copy, this::copyOf);
        int next = original.params().size();
        for (Global variable : needed) cloner.map(variable, copy.param(next++));
        if (original == kernel) bindKernel(copy, cloner);
        cloner.copyBody(original);
        for (Inst call : original.instructions()) {
            if (call.op() == Op.CALL) passVariables(call, cloner);
        }
        if (original == kernel) moveViews(copy);
    }

    private void moveViews(Function copy) {
        var b = Builder.before(copy.entry().afterPhis());
        for (int i = 0; i < extras.size(); i++) {
            if (!(extras.get(i) instanceof Extra.ViewStart(int argument))) continue;
            Param buffer = copy.param(argument);
            Value start =
                    b.resize(copy.param(kernel.params().size() + i), module.sizeType(), false);
            Inst view = b.ptrAdd(buffer, start);
            buffer.replaceUsesWith(view);
            view.setOperand(0, buffer);
        }
    }

    private Function copyOf(Function original) {
        if (original.isDeclaration() && !copies.containsKey(original)) {
            copies.put(original, Cloner.declareLike(original, module, original.name()));
        }
        return Objects.requireNonNull(copies.get(original));
    }

    private List<Global> variablesUsedBy(Function fn) {
        var used = new HashSet<Value>();
        for (Inst inst : fn.instructions()) {
            for (Value operand : inst.operands()) {
                if (operand instanceof Global) used.add(operand);
            }
            if (inst.op() == Op.CALL) used.addAll(needs.getOrDefault(inst.callee(), List.of()));
        }
        boolean reports = fn == kernel && variant.checksBounds();
        return variables.keySet().stream()
                .filter(variable ->
                        used.contains(variable)
                                || (reports && variables.get(variable) instanceof Extra.Control))
                .toList();
    }

    private void passVariables(Inst original, Cloner cloner) {
        List<Global> needed = needs.getOrDefault(original.callee(), List.of());
        if (needed.isEmpty()) return;
        var call = (Inst) cloner.copyOf(original);
        var arguments = new ArrayList<>(List.of(call.operands()));
        for (Global variable : needed) arguments.add(cloner.copyOf(variable));
        call.replaceWith(
                Builder.before(call).emitLike(call, call.type(), arguments.toArray(Value[]::new)));
    }

    private void planKernel(List<Global> needed, List<Type> types) {
        for (Global variable : needed) extras.add(Objects.requireNonNull(variables.get(variable)));
        for (Param param : kernel.params()) {
            if (!variant.views().containsKey(param.index())) continue;
            extras.add(new Extra.ViewStart(param.index()));
            types.add(Type.I32);
        }
        for (Param param : kernel.params()) {
            if (!variant.checksBounds()
                    || !param.type().isPointer()
                    || param.byValue() != null
                    || param.useCount() == 0) continue;
            extras.add(new Extra.Size(param.index()));
            types.add(Type.I32);
        }
        if (variant.software() == null) return;
        for (Param param : kernel.params()) {
            if (param.type().equals(Type.Handle.SAMPLER)) types.set(param.index(), Type.I32);
            if (!(param.type() instanceof Type.Image)) continue;
            types.set(param.index(), POINTER);
            for (Inst user : param.users()) {
                if (user.op() == Op.IMAGE_DATA || extras.contains(sizeAskedBy(user))) continue;
                extras.add(sizeAskedBy(user));
                types.add(Type.I32);
            }
        }
    }

    private static Extra sizeAskedBy(Inst query) {
        if (query.op() != Op.IMAGE_INFO) {
            throw new TargetException(query, "cannot tell which of the kernel's images this is");
        }
        var field = ImageField.numbered((int) ((Constant.Scalar) query.operand(1)).bits());
        return new Extra.ImageSize(((Param) query.operand(0)).index(), field);
    }

    private void bindKernel(Function copy, Cloner cloner) {
        KernelInfo info = kernel.kernelInfo();
        var parameters = new ArrayList<>(info.parameters());
        for (Extra extra : extras) {
            Parameter.Kind kind =
                    extra instanceof Extra.Word ? new Parameter.ByValue(WORD) : UNSHARED_BUFFER;
            parameters.add(new Parameter("extra" + parameters.size(), "", kind));
        }
        if (variant.software() != null) bindImages(copy, cloner, parameters);
        copy.setKernelInfo(
                new KernelInfo(
                        info.name(),
                        parameters,
                        variant.groupSize(),
                        info.requiredSubGroupSize(),
                        ""));
    }

    private void bindImages(Function copy, Cloner cloner, List<Parameter> parameters) {
        for (Param param : kernel.params()) {
            Parameter old = parameters.get(param.index());
            if (old.kind() instanceof Parameter.Sampler) {
                parameters.set(
                        param.index(), new Parameter(old.name(), "", new Parameter.ByValue(WORD)));
            }
            if (!(old.kind() instanceof Parameter.Image image)) continue;
            Parameter.Kind kind = image.access() == Access.READ_ONLY ? TEXELS_TO_READ : BUFFER;
            parameters.set(param.index(), new Parameter(old.name(), "", kind));
            for (Inst user : param.users()) {
                boolean isData = user.op() == Op.IMAGE_DATA;
                int index =
                        isData
                                ? param.index()
                                : kernel.params().size() + extras.indexOf(sizeAskedBy(user));
                cloner.map(user, copy.param(index));
            }
        }
    }
}
