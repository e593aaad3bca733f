package dev.quern.intel.igc;

import dev.quern.front.normalize.ExpandIntrinsics;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The LLVM IR that the back end of Intel's graphics compiler accepts, as of 2023. IGC's own check
 * looks only at some operands and stops at a function's first fault. This one also looks at
 * results, signatures and variables, and reports all.
 */
public final class IgcProfile {
    /**
     * The profile. Integers of any width and pointers to any space pass; so does any GenISA
     * intrinsic.
     */
    private static final String TABLE =
            """
            float: 16 32 64
            lanes: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 32 64
            type: void label metadata
            instruction: add sub mul sdiv udiv srem urem and or xor shl lshr ashr
            instruction: fadd fsub fmul fdiv frem fneg icmp fcmp select phi freeze
            instruction: trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp
            instruction: ptrtoint inttoptr bitcast addrspacecast alloca load store getelementptr
            instruction: extractelement insertelement shufflevector extractvalue insertvalue
            instruction: br switch ret unreachable call
            intrinsic: sqrt fabs copysign ceil floor trunc sin cos exp2 log2 pow fma minnum maxnum
            intrinsic: canonicalize lround llround ctpop ctlz bswap bitreverse fshl fshr
            intrinsic: abs smin smax umin umax uadd.sat sadd.sat usub.sat ssub.sat
            intrinsic: uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow
            intrinsic: umul.with.overflow smul.with.overflow memcpy memmove memset
            intrinsic: lifetime.start lifetime.end stacksave stackrestore expect assume
            intrinsic: dbg.declare dbg.value experimental.noalias.scope.decl
            """;

    private final Set<String> allowed = new HashSet<>();

    /** The violation in each struct checked so far; empty if nothing is. */
    private final IdentityHashMap<LlvmType, String> judged = new IdentityHashMap<>();

    public IgcProfile() {
        for (String line : TABLE.split("\n", -1)) {
            String[] words = line.split(" ", -1);
            for (int i = 1; i < words.length; i++) allowed.add(words[0] + words[i]);
        }
    }

    private boolean allows(String kind, Object item) {
        return allowed.contains(kind + ":" + item);
    }

    /** Whether the profile has an operation of Quern's IR, as that is exported. */
    public boolean allows(Op op) {
        return op.isIntrinsic()
                ? allows("intrinsic", ExpandIntrinsics.stem(op.text()))
                : allows("instruction", op.text());
    }

    /** Every violation in a module, in the order of its text. */
    public List<Diagnostic> check(ModuleSyntax syntax) {
        var violations = new ArrayList<Diagnostic>();
        for (GlobalSyntax global : syntax.globals()) {
            Span span = syntax.span(global.offset());
            violations.addAll(errors(span, global.name(), List.of(fault(global.type()))));
        }
        for (FunctionSyntax fn : syntax.functions()) {
            // A declaration is checked where it is called.
            if (fn.blocks().isEmpty()) continue;
            var signature = new ArrayList<>(List.of(fault(fn.result())));
            for (Formal formal : fn.parameters())
                signature.add(fault(formal.byValue() != null ? formal.byValue() : formal.type()));
            violations.addAll(errors(syntax.span(fn.offset()), fn.name(), signature));
            for (Labelled block : fn.blocks()) {
                for (Statement s : block.statements()) {
                    Location origin = syntax.metadata().location(s.attachments().get("dbg"));
                    for (Diagnostic error : errors(syntax.span(s.offset()), fn.name(), faults(s))) {
                        violations.add(
                                origin == null
                                        ? error
                                        : error.note("it was compiled from " + origin));
                    }
                }
            }
        }
        return violations;
    }

    private static List<Diagnostic> errors(Span span, String symbol, List<String> faults) {
        String start = "in @" + symbol + ": the igc profile has no ";
        return faults.stream()
                .filter(fault -> !fault.isEmpty())
                .distinct()
                .map(fault -> Diagnostic.error(span, start + fault))
                .toList();
    }

    private List<String> faults(Statement statement) {
        var faults = new ArrayList<String>();
        if (!allows("instruction", statement.opcode()))
            faults.add("instruction '" + statement.opcode() + "'");
        String callee = statement.callee();
        if (callee != null && callee.startsWith("llvm.genx.GenISA.")) return faults;
        if (callee != null
                && callee.startsWith("llvm.")
                && !allows("intrinsic", ExpandIntrinsics.stem(callee))) {
            faults.add("intrinsic " + callee);
        }
        faults.add(fault(statement.type()));
        faults.add(fault(statement.subject()));
        for (Operand operand : statement.operands()) {
            faults.add(fault(operand.type()));
            if (operand.term() instanceof Operand.Expression(Statement inner))
                faults.addAll(faults(inner));
        }
        return faults;
    }

    /** What in a type is outside the profile; empty if nothing is. Handles are pointers to IGC. */
    private String fault(LlvmType type) {
        return switch (type) {
            case LlvmType.Int _, LlvmType.Pointer _ -> "";
            case LlvmType.Target target -> target.name().startsWith("spirv.") ? "" : "type " + type;
            case LlvmType.Real real ->
                    allows("float", real.bits()) ? "" : "floating-point type " + type;
            case LlvmType.Special special -> allows("type", special.name()) ? "" : "type " + type;
            case LlvmType.Array array -> fault(array.element());
            case LlvmType.Vector vector ->
                    vector.isScalable() || !allows("lanes", vector.lanes())
                            ? "vector of the size of " + type
                            : fault(vector.scalar());
            case LlvmType.Struct struct -> {
                if (judged.containsKey(struct)) yield judged.get(struct);
                String first = "";
                for (LlvmType field : struct.fields()) {
                    if (first.isEmpty()) first = fault(field);
                }
                judged.put(struct, first);
                yield first;
            }
        };
    }
}
