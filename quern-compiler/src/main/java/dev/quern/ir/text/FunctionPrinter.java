package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Function.Trait;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Writes one function. */
final class FunctionPrinter {
    private static final int MAX_COLUMN = 0xffff;

    private final IrPrinter module;
    private final StringBuilder out;
    private final Function fn;
    private final boolean jit;
    private final LocalNames names;
    private String subprogram = "";
    private String file = "";
    private @Nullable LineScopes lines;

    FunctionPrinter(IrPrinter module, Function fn) {
        this.module = module;
        this.fn = fn;
        out = module.out;
        jit = module.mode.isJit();
        names = new LocalNames(fn, jit);
    }

    void printDeclaration() {
        printSignature(false);
        printAttributes(false);
        out.append('\n');
    }

    void print() {
        if (fn.isDeclaration()) {
            printDeclaration();
            return;
        }
        printSignature(true);
        printAttributes(true);
        if (module.mode.isSpir() || module.mode.hasLocations()) printFunctionMetadata();
        out.append(" {\n");
        for (Block block : fn.blocks()) {
            names.append(out, block).append(":\n");
            for (Inst inst : block) printLine(inst);
        }
        out.append("}\n");
    }

    private void printSignature(boolean defines) {
        module.declared.add(fn.name());
        out.append(defines ? "define " : "declare ");
        boolean isHidden =
                (module.isInternal(fn.name()) && !module.shared.contains(fn))
                        || (module.mode.isExport() && !fn.isKernel() && module.hasKernels);
        if (defines && isHidden) out.append("internal ");
        convention(fn);
        type(fn.returnType()).append(' ');
        out.append(module.symbol(fn)).append('(');
        for (Param param : fn.params()) {
            if (param.index() > 0) out.append(", ");
            type(param.type());
            byValue(param);
            if (defines) names.append(out.append(' '), param);
        }
        closeParameters(fn);
    }

    private void convention(Function function) {
        if (function.isKernel() && !jit) out.append("spir_kernel ");
        else if (module.mode.isSpir() && !CallReader.isIntrinsic(function.name()))
            out.append("spir_func ");
    }

    private void closeParameters(Function function) {
        if (function.has(Trait.VARIADIC)) out.append(function.params().isEmpty() ? "..." : ", ...");
        out.append(')');
    }

    private void byValue(Param param) {
        Param.ByValue byValue = param.byValue();
        if (byValue == null) return;
        out.append(" byval([").append(byValue.size()).append(" x i8]) align ");
        out.append(byValue.alignment());
    }

    /** A pure function may depend on the work-item and read tables, so it is not memory(none). */
    private void printAttributes(boolean defines) {
        boolean exports = module.mode.isExport();
        if (fn.has(Trait.CONVERGENT) || exports) out.append(" convergent");
        if (exports)
            out.append(fn.has(Trait.PURE) ? " nounwind willreturn memory(read)" : " nounwind");
        if (fn.has(Trait.NO_INLINE)) out.append(" noinline");
        else if (fn.has(Trait.ALWAYS_INLINE)) out.append(" alwaysinline");
        if (!jit && !exports && fn.has(Trait.PURE)) out.append(" \"quern-pure\"");
        if (!jit && !exports && fn.has(Trait.LIBRARY)) out.append(" \"quern-library\"");
        if (jit && defines) out.append(' ').append(module.functionAttributes);
    }

    private void printFunctionMetadata() {
        Location location = module.mode.hasLocations() ? scopeLocation() : null;
        if (location != null && jit) {
            lines = new LineScopes(fn, location.file(), module.metadata);
            out.append(" !dbg ").append(lines.subprogram);
        } else if (location != null) {
            file = location.file();
            subprogram = module.metadata.subprogram(fn, location);
            out.append(" !dbg ").append(subprogram);
            if (location.column() != 0) {
                out.append(" !quern.column !{i32 ").append(location.column()).append('}');
            }
        }
        if (fn.isKernel()) {
            KernelMetadata.print(out, fn.kernelInfo(), module.metadata);
            out.append(" !quern.kernel ").append(module.metadata.kernel(fn.kernelInfo()));
        }
    }

    private @Nullable Location scopeLocation() {
        if (fn.location() != null) return fn.location();
        for (Inst inst : fn.instructions()) {
            Location location = inst.location();
            if (location != null) return new Location(location.file(), 0, 0);
        }
        return null;
    }

    private void printLine(Inst inst) {
        boolean isPlain = jit || module.mode.isExport();
        boolean twoSteps = isPlain && (inst.op() == Op.CMPXCHG || mayGivePoison(inst));
        out.append("  ");
        if (twoSteps) names.appendRaw(out, inst).append(" = ");
        else if (!inst.type().isVoid()) names.append(out, inst).append(" = ");
        if (isPlain && inst.op() == Op.CMPXCHG) printCompareExchange(inst);
        else if (inst.op().isIntrinsic()) printIntrinsic(inst);
        else printInstruction(inst);
        printAttachments(inst);
        out.append('\n');
        if (twoSteps) printSecondStep(inst);
    }

    private static boolean mayGivePoison(Inst inst) {
        return switch (inst.op()) {
            case FPTOSI, FPTOUI -> true;
            case EXTRACT, INSERT ->
                    !(inst.operand(inst.operandCount() - 1) instanceof Constant.Scalar lane
                            && Long.compareUnsigned(lane.bits(), inst.operand(0).type().lanes())
                                    < 0);
            default -> false;
        };
    }

    private void printSecondStep(Inst inst) {
        boolean pair = inst.op() == Op.CMPXCHG;
        names.append(out.append("  "), inst).append(pair ? " = extractvalue { " : " = freeze ");
        type(inst.type()).append(pair ? ", i1 } " : " ");
        names.appendRaw(out, inst).append(pair ? ", 0\n" : "\n");
    }

    private void printCompareExchange(Inst inst) {
        out.append("cmpxchg ");
        typedOperands(inst).append(" seq_cst seq_cst");
    }

    private void printInstruction(Inst inst) {
        out.append(inst.op().text());
        if (inst.op() == Op.UNREACHABLE) return;
        out.append(' ');
        flags(inst);
        switch (inst.op()) {
            case PHI -> printPhi(inst);
            case ALLOCA -> alignment(out.append('[').append(inst.size()).append(" x i8]"), inst);
            case LOAD, STORE -> printAccess(inst);
            case ATOMIC_RMW -> {
                out.append(inst.atomicOp().keyword()).append(' ');
                alignment(typedOperands(inst).append(" seq_cst"), inst);
            }
            case FENCE -> out.append("seq_cst");
            case CALL -> printCall(inst);
            case PTRADD -> {
                out.append("i8, ");
                typedOperands(inst);
            }
            case JUMP, BRANCH -> printBranch(inst);
            case SWITCH -> printSwitch(inst);
            case RET -> {
                if (inst.operandCount() == 0) out.append("void");
                else typedOperands(inst);
            }
            default -> printComputation(inst);
        }
    }

    private void printComputation(Inst inst) {
        Op.Kind kind = inst.op().kind();
        if (kind == Op.Kind.COMPARE) out.append(inst.comparison().keyword()).append(' ');
        if (kind == Op.Kind.COMPARE || kind == Op.Kind.ARITHMETIC) {
            typed(inst.operand(0));
            if (inst.operandCount() > 1) value(out.append(", "), inst.operand(1));
        } else {
            typedOperands(inst);
            if (kind == Op.Kind.CAST) Syntax.type(out.append(" to "), inst.type());
        }
    }

    private void flags(Inst inst) {
        if (inst.flags() == 0) return;
        Op op = inst.op();
        boolean wraps = op == Op.ADD || op == Op.SUB || op == Op.MUL || op == Op.SHL;
        if (wraps && !jit && inst.has(Flags.NO_SIGNED_WRAP)) out.append("nsw ");
        boolean access = op == Op.LOAD || op == Op.STORE;
        if (access && inst.has(Flags.ATOMIC)) out.append("atomic ");
        if ((access || op == Op.ATOMIC_RMW) && inst.has(Flags.VOLATILE)) out.append("volatile ");
        boolean computes = op.kind() == Op.Kind.ARITHMETIC || op == Op.CALL || op == Op.SELECT;
        if (op == Op.FCMP || (computes && inst.type().isFloat())) {
            mathFlags(inst.flags() & (jit ? Flags.UNSAFE : Flags.FAST));
        }
    }

    private void mathFlags(int flags) {
        if (flags == Flags.FAST) {
            out.append("fast ");
            return;
        }
        for (int i = 0; i < Syntax.MATH_FLAGS.size(); i++) {
            if ((flags & (1 << i)) != 0) out.append(Syntax.MATH_FLAGS.get(i)).append(' ');
        }
    }

    /** LLVM wants an input for each edge, where the IR has one for each predecessor. */
    private void printPhi(Inst phi) {
        type(phi.type());
        String separator = " [ ";
        for (int i = 0; i < phi.operandCount(); i++) {
            for (int n = edgeCount(phi.block(i), phi.parent()); n > 0; n--) {
                value(out.append(separator), phi.operand(i));
                names.append(out.append(", %"), phi.block(i)).append(" ]");
                separator = ", [ ";
            }
        }
    }

    /** At least 1, so that a dump of broken IR shows every input. */
    private static int edgeCount(Block from, Block to) {
        if (!from.isTerminated()) return 1;
        Inst terminator = from.terminator();
        int count = 0;
        for (int i = 0; i < terminator.blockCount(); i++) {
            if (terminator.block(i) == to) count++;
        }
        return Math.max(count, 1);
    }

    private void printAccess(Inst inst) {
        if (inst.op() == Op.LOAD) type(inst.type());
        else typed(inst.operand(1));
        out.append(", ");
        typed(inst.operand(0));
        alignment(out.append(inst.has(Flags.ATOMIC) ? " seq_cst" : ""), inst);
    }

    private static void alignment(StringBuilder out, Inst inst) {
        out.append(", align ").append(inst.alignment());
    }

    private void printCall(Inst call) {
        Function callee = call.callee();
        convention(callee);
        type(call.type()).append(' ');
        if (callee.has(Trait.VARIADIC)) {
            out.append('(');
            for (Param param : callee.params()) {
                Syntax.type(out.append(param.index() > 0 ? ", " : ""), param.type());
            }
            closeParameters(callee);
            out.append(' ');
        }
        out.append(module.symbol(callee)).append('(');
        for (int i = 0; i < call.operandCount(); i++) {
            Syntax.type(out.append(i > 0 ? ", " : ""), call.operand(i).type());
            if (i < callee.params().size()) byValue(callee.param(i));
            value(out.append(' '), call.operand(i));
        }
        out.append(')');
    }

    private void printIntrinsic(Inst inst) {
        String name = Intrinsics.name(inst);
        Value[] arguments = Intrinsics.arguments(inst);
        if (!module.intrinsics.containsKey(name)) {
            module.intrinsics.put(name, declaration(inst, name, arguments));
        }
        out.append("call ");
        flags(inst);
        type(inst.type()).append(" @").append(name).append('(');
        boolean aligned = Intrinsics.alignsPointers(inst.op()) && inst.alignment() > 0;
        for (int i = 0; i < arguments.length; i++) {
            Type type = arguments[i].type();
            Syntax.type(out.append(i > 0 ? ", " : ""), type);
            if (aligned && type.isPointer()) out.append(" align ").append(inst.alignment());
            value(out.append(' '), arguments[i]);
        }
        out.append(')');
    }

    private static String declaration(Inst inst, String name, Value[] arguments) {
        var line = new StringBuilder("declare ");
        Syntax.type(line, inst.type()).append(" @").append(name).append('(');
        for (int i = 0; i < arguments.length; i++) {
            Syntax.type(line.append(i > 0 ? ", " : ""), arguments[i].type());
        }
        return line.append(inst.op().kind() == Op.Kind.CONVERGENT ? ") convergent\n" : ")\n")
                .toString();
    }

    private void printBranch(Inst branch) {
        if (branch.operandCount() > 0) typedOperands(branch).append(", ");
        for (int i = 0; i < branch.blockCount(); i++) {
            names.append(out.append(i > 0 ? ", label %" : "label %"), branch.block(i));
        }
    }

    private void printSwitch(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (i > 0) out.append("    ");
            typed(inst.operand(i));
            names.append(out.append(", label %"), inst.block(i)).append(i == 0 ? " [\n" : "\n");
        }
        out.append("  ]");
    }

    private void printAttachments(Inst inst) {
        if (inst.aliasClass() != 0) {
            out.append(", !tbaa ").append(module.metadata.aliasTag(inst.aliasClass()));
        }
        if (inst.has(Flags.NONTEMPORAL)) out.append(", !nontemporal !{i32 1}");
        if (inst.op() == Op.BRANCH && inst.has(Flags.LIKELY)) {
            out.append(", !prof !{!\"branch_weights\", i32 2000, i32 1}");
        }
        if (inst.op().isTerminator() && (inst.flags() & (Flags.UNROLL | Flags.NO_UNROLL)) != 0) {
            out.append(", !llvm.loop ").append(module.metadata.loop(!inst.has(Flags.NO_UNROLL)));
        }
        Location location = inst.location();
        if (location == null || !module.mode.hasLocations()) return;
        if (lines != null) {
            out.append(", !dbg ").append(lines.next(location));
            return;
        }
        boolean sameFile = location.file().equals(file);
        out.append(", !dbg !DILocation(line: ").append(location.line());
        out.append(", column: ").append(Math.min(location.column(), MAX_COLUMN));
        out.append(", scope: ");
        out.append(sameFile ? subprogram : module.metadata.fileScope(subprogram, location.file()));
        out.append(')');
    }

    private StringBuilder type(Type type) {
        return Syntax.type(out, type);
    }

    private StringBuilder typedOperands(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (i > 0) out.append(", ");
            typed(inst.operand(i));
        }
        return out;
    }

    private void typed(Value value) {
        value(type(value.type()).append(' '), value);
    }

    private void value(StringBuilder line, Value value) {
        if (value instanceof Local local) names.append(line, local);
        else if (value instanceof Global global) line.append(module.symbol(global));
        else Syntax.constant(line, (Constant) value, jit);
    }
}
