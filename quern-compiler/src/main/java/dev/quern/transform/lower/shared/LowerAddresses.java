package dev.quern.transform.lower.shared;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.CallGraph;
import dev.quern.analysis.VariableAccess;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/**
 * Copies a kernel so that its pointers are real addresses whenever they are in memory or cast to
 * integers. The copy has more parameters: a tagged pointer, as an integer, to stand for each shared
 * one, and then the {@link RegionTable}.
 */
public final class LowerAddresses {
    private final Module lowered;
    private final Function kernel;
    private final BitSet shared;

    private LowerAddresses(Function kernel, BitSet shared) {
        this.kernel = kernel;
        this.shared = shared;
        lowered = new Module(kernel.module().pointerBits());
    }

    /** Whether a kernel can show the bits of a pointer to shared memory, or make one from bits. */
    public static boolean seesAddresses(Function kernel) {
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) {
            if (!crossings(fn).isEmpty()) return true;
        }
        return false;
    }

    /** The copy, in a module of its own. {@code shared} has the positions of parameters. */
    public static Function run(Function kernel, BitSet shared) {
        return new LowerAddresses(kernel, shared).copy();
    }

    private Function copy() {
        for (Global global : kernel.module().globals()) lowered.addGlobal(global);
        List<Function> originals = CallGraph.calleesFirst(List.of(kernel));
        originals.forEach(this::declare);
        AddressCode code = AddressCode.addTo(lowered);
        for (Function original : originals) {
            if (original.isDeclaration()) continue;
            Function fn = copyOf(original);
            new Cloner(fn, this::copyOf).copyBody(original);
            Param table = fn.params().getLast();
            for (Inst call : CallGraph.calls(fn)) pass(table, call);
            for (Inst inst : crossings(fn)) convert(inst, code, table);
        }
        Function copy = copyOf(kernel);
        Builder b = Builder.before(firstAfterAllocas(copy));
        int next = kernel.params().size();
        for (int i : shared.stream().toArray()) {
            Param param = copy.param(i);
            param.replaceUsesWith(b.cast(Op.INTTOPTR, copy.param(next++), param.type()));
        }
        return copy;
    }

    private static Inst firstAfterAllocas(Function fn) {
        for (Inst inst : fn.entry()) {
            if (!inst.is(Op.ALLOCA)) return inst;
        }
        throw new IllegalStateException("a block has no terminator");
    }

    private Function copyOf(Function original) {
        return Objects.requireNonNull(lowered.function(original.name()));
    }

    private void declare(Function original) {
        List<Type> types = original.parameterTypes();
        if (original == kernel) shared.stream().forEach(_ -> types.add(Type.I64));
        if (!original.isDeclaration()) types.add(AddressCode.TABLE);
        Function copy = lowered.addFunction(original.name(), original.returnType(), types);
        Cloner.copyAttributes(original, copy);
        copy.setKernelInfo(original == kernel ? longerInterface() : null);
    }

    private KernelInfo longerInterface() {
        KernelInfo info = kernel.kernelInfo();
        var word = new DataLayout.Numeric(ScalarType.ULONG, 1);
        var parameters = new ArrayList<>(info.parameters());
        for (int i : shared.stream().toArray())
            parameters.add(
                    new Parameter(
                            parameters.get(i).name() + ".tagged",
                            "ulong",
                            new Parameter.ByValue(word)));
        var table = new Parameter.Pointer(AddressSpace.CONSTANT, word, true, false, false);
        parameters.add(new Parameter("shared.regions", "ulong*", table));
        return new KernelInfo(
                info.name(),
                parameters,
                info.requiredGroupSize(),
                info.requiredSubGroupSize(),
                info.attributes());
    }

    /** Callees are copied first, so one with no body by now has none. */
    private static void pass(Param table, Inst call) {
        if (call.callee().isDeclaration()) return;
        var operands = new ArrayList<>(List.of(call.operands()));
        operands.add(table);
        call.replaceWith(
                Builder.before(call).emitLike(call, call.type(), operands.toArray(new Value[0])));
    }

    /** The instructions at which a pointer becomes bits, or bits a pointer. */
    private static List<Inst> crossings(Function fn) {
        var found = new ArrayList<Inst>();
        var unseen = new HashSet<Inst>();
        for (Inst inst : fn.instructions()) {
            if (inst.is(Op.ALLOCA)) unseen.addAll(usesAsPointers(inst));
            boolean crosses =
                    switch (inst.op()) {
                        case PTRTOINT -> mayBeShared(inst.operand(0));
                        case INTTOPTR, LOAD, ATOMIC_RMW, CMPXCHG -> mayBeShared(inst);
                        case STORE -> mayBeShared(inst.operand(1));
                        default -> false;
                    };
            if (crosses) found.add(inst);
        }
        found.removeAll(unseen);
        return found;
    }

    /** A variable's accesses, if nothing reads or writes it as anything but pointers. */
    private static List<Inst> usesAsPointers(Inst variable) {
        List<VariableAccess> all = VariableAccess.all(variable, variable.size());
        if (all == null || !all.stream().allMatch(use -> use.isTyped() && use.type().isPointer()))
            return List.of();
        return all.stream().map(VariableAccess::inst).toList();
    }

    private static boolean mayBeShared(Value value) {
        return value.type() instanceof Type.Pointer pointer
                && pointer.space() != AddressSpace.PRIVATE
                && pointer.space() != AddressSpace.LOCAL;
    }

    private static void convert(Inst inst, AddressCode code, Param table) {
        Builder b = Builder.before(inst);
        for (int i = inst.is(Op.PTRTOINT) ? 0 : 1; i < inst.operandCount(); i++)
            inst.setOperand(i, through(b, code.toAddress(), inst.operand(i), table));
        if (!inst.type().isPointer()) return;
        Inst original = b.emitLike(inst, inst.type(), inst.operands());
        inst.replaceWith(through(b, code.toTagged(), original, table));
    }

    private static Value through(Builder b, Function conversion, Value pointer, Param table) {
        Value bits = b.call(conversion, b.cast(Op.PTRTOINT, pointer, Type.I64), table);
        return b.cast(Op.INTTOPTR, bits, pointer.type());
    }
}
