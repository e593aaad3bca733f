package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.ir.verify.Verifier;
import dev.quern.ir.verify.Violation;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Checks the control flow and SSA form of a function that the IR cannot represent. The verifier
 * runs on a stand-in where every value is an {@code i32} and every computation is a call.
 */
final class Skeleton {
    private final Function anything;
    private final Function fn;
    private final Map<String, Block> blocks = new HashMap<>();
    private final Map<String, Value> values = new HashMap<>();
    private final Map<Inst, Statement> origins = new HashMap<>();

    private Skeleton() {
        var module = new Module(64);
        anything = module.addFunction("anything", Type.I32, List.of());
        anything.traits().add(Function.Trait.VARIADIC);
        fn = module.addFunction("skeleton", Type.VOID, List.of());
    }

    static List<Diagnostic> faults(ModuleSyntax syntax) {
        var faults = new ArrayList<Diagnostic>();
        for (FunctionSyntax function : syntax.functions()) {
            var skeleton = new Skeleton();
            skeleton.build(function);
            for (Violation violation : Verifier.verify(skeleton.fn)) {
                Statement origin = skeleton.origins.get(violation.inst());
                String subject = origin == null ? "" : "this " + origin.opcode() + " ";
                Span span = syntax.span(origin == null ? function.offset() : origin.offset());
                String message = subject + violation.message().replace(" (call)", "");
                faults.add(Diagnostic.error(span, "in @" + function.name() + ": " + message));
            }
        }
        return faults;
    }

    private void build(FunctionSyntax function) {
        for (Labelled block : function.blocks()) {
            Block made = fn.addBlock();
            made.setName(block.label().text());
            blocks.put(block.label().text(), made);
        }
        var uses = new ArrayList<Inst>();
        for (Labelled block : function.blocks()) {
            var b = new Builder(block(block.label()));
            for (Statement statement : block.statements()) uses.add(add(b, statement));
        }
        for (Inst inst : uses) connect(inst, Objects.requireNonNull(origins.get(inst)));
    }

    private Block block(Name label) {
        return Objects.requireNonNull(blocks.get(label.text()));
    }

    private Inst add(Builder b, Statement statement) {
        var blanks = new Value[statement.operands().size()];
        Arrays.fill(blanks, Constant.i32(0));
        Inst inst =
                statement.opcode().equals("phi")
                        ? b.emit(Op.PHI, Type.I32)
                        : b.call(anything, blanks);
        origins.put(inst, statement);
        Name name = statement.name();
        if (name != null) {
            inst.setName(name.text());
            values.put(name.text(), inst);
        }
        if (!statement.isTerminator()) return inst;
        List<Name> labels = statement.labels();
        Inst end =
                labels.isEmpty()
                        ? b.unreachable()
                        : b.switchOn(Constant.i32(0), block(labels.getFirst()));
        for (int i = 1; i < labels.size(); i++) end.add(Constant.i32(i), block(labels.get(i)));
        origins.put(end, statement);
        return inst;
    }

    private void connect(Inst inst, Statement statement) {
        var sources = new HashSet<Block>();
        for (int i = 0; i < statement.operands().size(); i++) {
            Value value =
                    statement.operand(i).term() instanceof Operand.Variable(String name)
                            ? values.getOrDefault(name, Constant.i32(0))
                            : Constant.i32(0);
            if (inst.op() != Op.PHI) inst.setOperand(i, value);
            else if (sources.add(block(statement.labels().get(i))))
                inst.add(value, block(statement.labels().get(i)));
        }
    }
}
