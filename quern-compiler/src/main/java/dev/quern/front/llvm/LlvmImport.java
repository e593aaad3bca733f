package dev.quern.front.llvm;

import dev.quern.builtin.table.Builtins;
import dev.quern.front.normalize.BuiltinCalls;
import dev.quern.front.normalize.ExpandIntrinsics;
import dev.quern.front.normalize.Inlined;
import dev.quern.front.normalize.PointerWidth;
import dev.quern.front.normalize.UnusualIntegers;
import dev.quern.front.normalize.UnusualVectors;
import dev.quern.intel.igc.IgcCalls;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.IrReader;
import dev.quern.options.Features;
import dev.quern.source.Source;
import dev.quern.transform.flow.Cfg;

import java.util.List;
import java.util.Map;

/** Makes a program of LLVM IR. */
public final class LlvmImport {
    private LlvmImport() {}

    /**
     * The kernels of a module and all that they use, as the front end would have made them for a
     * target: with its pointers, the usual integers and vectors, and only builtins left undefined.
     *
     * @throws BuildException if the text is not a module that Quern's IR can hold
     * @throws TargetException if the module does something that Quern or the target lacks
     */
    public static Module program(Source source, Features features) {
        return normalize(Reachable.from(ModuleParser.parse(source)), Map.of(), features);
    }

    /**
     * As {@link #program}, for linking. The module shares functions with others, unless its
     * pointers, and so its layouts, are not the target's.
     */
    public static Module object(Source source, Features features) {
        ModuleSyntax syntax = Reachable.from(ModuleParser.parse(source));
        boolean isShared = syntax.pointerBits() == features.pointerBits();
        return normalize(syntax, isShared ? SharedSymbols.of(syntax) : Map.of(), features);
    }

    /**
     * As {@link #program}, from a tree that is taken whole.
     *
     * @param shared by name, how other modules see its functions and variables
     */
    public static Module normalize(
            ModuleSyntax syntax, Map<String, Linkage> shared, Features features) {
        Module module = IrReader.read(syntax, true);
        Features own = features.withPointerBits(module.pointerBits());
        Builtins builtins = Builtins.all(own);
        for (Function fn : module.definitions()) limitOperands(fn);
        resolveCalls(module, builtins);
        new IgcCalls(module, builtins).run();
        SharedSymbols.mark(shared, module, builtins);
        ProgramCheck.run(syntax, module, builtins, features);
        Inlined.where(module, call -> hasUnusualSignature(call.callee()));
        for (Function fn : module.definitions()) {
            UnusualVectors.remove(fn);
            new UnusualIntegers(fn).remove();
        }
        Constructors.run(syntax, module, own);
        return PointerWidth.change(module, own, features);
    }

    /**
     * A whole module for passes to work on, with builtins resolved and little else changed. It may
     * call functions that it does not define.
     */
    public static Module module(Source source) {
        return module(ModuleParser.parse(source));
    }

    /** As {@link #module(Source)}, from the tree. */
    public static Module module(ModuleSyntax syntax) {
        Module module = IrReader.read(syntax, false);
        Features features = Features.ALL.withPointerBits(module.pointerBits());
        resolveCalls(module, Builtins.all(features));
        Constructors.run(syntax, module, features);
        return module;
    }

    private static void resolveCalls(Module module, Builtins builtins) {
        var calls = new BuiltinCalls(module, builtins);
        calls.renameLookalikes();
        calls.resolve();
        new ExpandIntrinsics(module, builtins).run();
    }

    /**
     * In LLVM a shift count or a lane index out of range gives poison, which may go unused. The IR
     * has no poison, so both are brought into range.
     */
    private static void limitOperands(Function fn) {
        Cfg.removeUnreachable(fn);
        for (Inst inst : fn.instructions()) {
            switch (inst.op()) {
                case SHL, LSHR, ASHR -> limitCount(inst);
                case EXTRACT, INSERT -> limitLane(inst);
                default -> {}
            }
        }
    }

    private static void limitCount(Inst shift) {
        int bits = shift.type().bits();
        Constant.Scalar known = Constant.splatOf(shift.operand(1));
        if (known != null && Long.compareUnsigned(known.bits(), bits) < 0) return;
        Op limit = Integer.bitCount(bits) == 1 ? Op.AND : Op.UMIN;
        shift.setOperand(1, Builder.before(shift).op(limit, shift.operand(1), bits - 1));
    }

    private static void limitLane(Inst access) {
        int last = access.operandCount() - 1;
        int lanes = access.operand(0).type().lanes();
        Value lane = Builder.before(access).laneOf(access.operand(last), lanes);
        // The result may go unused, so a lane out of range is nothing to report.
        if (lane instanceof Inst made) made.setFlags(0);
        access.setOperand(last, lane);
    }

    static boolean hasUnusualSignature(Function fn) {
        List<Type> types = fn.parameterTypes();
        types.add(fn.returnType());
        return types.stream()
                .anyMatch(
                        type -> UnusualVectors.isUnusual(type) || UnusualIntegers.isUnusual(type));
    }
}
