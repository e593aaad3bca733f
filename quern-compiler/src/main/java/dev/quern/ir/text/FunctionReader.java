package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.source.BuildException;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Fills in a function's blocks, and knows the IR values that each name stands for. */
final class FunctionReader {
    private static final int LIKELY_RATIO = 100;

    private record Phi(Statement statement, List<Inst> parts) {}

    final IrReader reader;
    final Builder b;
    private final FunctionSyntax syntax;
    private final Function fn;
    private final InstructionReader instructions;
    private final Map<String, List<Value>> values = new HashMap<>();
    private final Map<String, Block> blocks = new HashMap<>();
    private final List<Phi> phis = new ArrayList<>();

    /** Placeholders for forward references, by name. */
    private final Map<String, List<Value>> forwards = new LinkedHashMap<>();

    FunctionReader(IrReader reader, FunctionSyntax syntax, Function fn) {
        this.reader = reader;
        this.syntax = syntax;
        this.fn = fn;
        for (Labelled labelled : syntax.blocks()) {
            Block block = fn.addBlock();
            if (!labelled.label().isNumber()) block.setName(labelled.label().text());
            blocks.put(labelled.label().text(), block);
        }
        b = new Builder(fn.entry());
        instructions = new InstructionReader(this);
    }

    void read() {
        bindParameters();
        for (Labelled block : syntax.blocks()) {
            b.moveToEnd(block(block.label()));
            for (Statement statement : block.statements()) read(statement);
        }
        for (Phi phi : phis) connect(phi);
        replaceForwards();
    }

    LlvmType resultType() {
        return syntax.result();
    }

    private void bindParameters() {
        int next = Part.isWhole(syntax.result()) ? 0 : 1;
        for (Formal formal : syntax.parameters()) {
            var parts = new ArrayList<Value>();
            for (Part part : Part.of(formal.type(), formal.name().offset())) {
                Param param = fn.param(next++);
                if (!formal.name().isNumber()) param.setName(formal.name().text());
                boolean isHandle = !param.type().equals(part.type());
                parts.add(isHandle ? bitsOf(param, part.type(), syntax.offset()) : param);
            }
            values.put(formal.name().text(), parts);
        }
    }

    /** Older IR and IGC's keep images and samplers in pointers and integers. */
    Value bitsOf(Value handle, Type type, int at) {
        String name = IrPrinter.intrinsicName(Handles.BITS_OF, List.of(type, handle.type()));
        Function callee = reader.intrinsic(name, type, List.of(handle), at);
        callee.traits().add(Function.Trait.PURE);
        return b.call(callee, handle);
    }

    private void read(Statement statement) {
        Location debug = reader.metadata.location(statement.attachments().get("dbg"));
        b.setLocation(reader.located(debug, statement.offset()));
        Inst before = b.block().last();
        List<Value> parts =
                statement.opcode().equals("phi") ? phi(statement) : instructions.read(statement);
        for (Inst inst = b.block().last(); inst != null && inst != before; inst = inst.previous()) {
            reader.instOffsets.put(inst, statement.offset());
            if (!statement.attachments().isEmpty()) applyHints(inst, statement.attachments());
        }
        Name name = statement.name();
        if (name == null) return;
        if (!fit(parts, statement.type(), statement.offset())) throw illTyped(statement);
        values.put(name.text(), parts);
        if (!name.isNumber()
                && parts.size() == 1
                && parts.getFirst() instanceof Inst inst
                && inst.name() == null) {
            inst.setName(name.text());
        }
    }

    private static boolean fit(List<Value> parts, LlvmType type, int at) {
        return Value.types(parts).equals(Part.types(type, at));
    }

    /** Wraps values as an operand. A NUL in its name keeps it apart from those in the text. */
    Operand standingFor(List<Value> parts, LlvmType type, int at) {
        if (!fit(parts, type, at)) throw reader.error(at, "this is not of type " + type);
        String name = "\0" + values.size();
        values.put(name, parts);
        return new Operand(type, new Operand.Variable(name), at);
    }

    BuildException illTyped(Statement statement) {
        var types = new StringJoiner(", ", "(", ")");
        int first = statement.opcode().equals("call") ? 1 : 0;
        for (int i = first; i < statement.operands().size(); i++)
            types.add(statement.operand(i).type().toString());
        return reader.error(
                statement.offset(),
                "in %s: this %s cannot take %s and give %s"
                        .formatted(fn, statement.opcode(), types, statement.type()));
    }

    private void applyHints(Inst inst, Map<String, Metadata> attached) {
        MetadataTable metadata = reader.metadata;
        Metadata type = metadata.item(attached.get("tbaa"), 0);
        if (metadata.text(metadata.item(type, 1), 0).equals("quern")) {
            inst.setAliasClass(metadata.count(metadata.item(type, 0)));
        }
        if (!inst.op().isTerminator()) return;
        Metadata weights = attached.get("prof");
        boolean likely =
                metadata.count(metadata.item(weights, 1)) / LIKELY_RATIO
                        > metadata.count(metadata.item(weights, 2));
        int flags = likely && inst.op() == Op.BRANCH ? Flags.LIKELY : 0;
        for (Metadata hint : metadata.items(attached.get("llvm.loop"))) {
            flags |=
                    switch (metadata.text(hint, 0)) {
                        case "llvm.loop.unroll.enable", "llvm.loop.unroll.full" -> Flags.UNROLL;
                        case "llvm.loop.unroll.disable" -> Flags.NO_UNROLL;
                        default -> 0;
                    };
        }
        inst.setFlags(flags);
    }

    private List<Value> phi(Statement statement) {
        var parts = new ArrayList<Inst>();
        for (Part part : Part.of(statement.type(), statement.offset()))
            parts.add(b.emit(Op.PHI, part.type()));
        phis.add(new Phi(statement, parts));
        return List.copyOf(parts);
    }

    /** LLVM has an input for each edge, where the IR has one for each predecessor. */
    private void connect(Phi phi) {
        var inputs = new HashMap<Block, Operand>();
        for (int i = 0; i < phi.statement().operands().size(); i++) {
            Operand input = phi.statement().operand(i);
            Block source = block(phi.statement().labels().get(i));
            Operand earlier = inputs.putIfAbsent(source, input);
            if (earlier != null) {
                boolean isSimple =
                        input.term() instanceof Operand.Variable
                                || input.term() instanceof Operand.Bits;
                if (!isSimple || input.term().equals(earlier.term())) continue;
                throw reader.error(input.offset(), "this block has another input already");
            }
            // A constant expression is computed at the end of the predecessor.
            if (source.isTerminated()) b.moveBefore(source.terminator());
            else b.moveToEnd(source);
            List<Value> parts = parts(input);
            for (int part = 0; part < parts.size(); part++)
                phi.parts().get(part).add(parts.get(part), source);
        }
    }

    /** A placeholder may resolve to another one, since no-op casts make no instruction. */
    private void replaceForwards() {
        var meanings = new HashMap<Value, Value>();
        for (Map.Entry<String, List<Value>> forward : forwards.entrySet()) {
            List<Value> defined = Objects.requireNonNull(values.get(forward.getKey()));
            for (int i = 0; i < defined.size(); i++) {
                Value meaning = defined.get(i);
                while (meanings.containsKey(meaning)) meaning = meanings.get(meaning);
                var standIn = (Inst) forward.getValue().get(i);
                if (standIn == meaning) continue;
                meanings.put(standIn, meaning);
                standIn.replaceUsesWith(meaning);
            }
        }
    }

    Block block(Name label) {
        return Objects.requireNonNull(blocks.get(label.text()));
    }

    /** An operand that must be one value in the IR. */
    Value value(Operand operand) {
        Type type = Part.whole(operand.type(), operand.offset());
        return switch (operand.term()) {
            case Operand.Bits(BigInteger bits) -> Constant.of(type, bits.longValue());
            case Operand.Symbol(String name) -> reader.globals.address(name, operand);
            case Operand.Elements(List<Operand> lanes) -> vector(type, lanes);
            default -> parts(operand).getFirst();
        };
    }

    /** The {@link #value} of each operand. */
    List<Value> all(List<Operand> operands) {
        return operands.stream().map(this::value).toList();
    }

    private Value vector(Type type, List<Operand> elements) {
        List<Value> lanes = all(elements);
        var known = new ArrayList<Constant>();
        for (Value lane : lanes)
            known.add(lane instanceof Constant fixed ? fixed : Constant.undefined(type.element()));
        Value vector = Constant.vector(known);
        for (int i = 0; i < lanes.size(); i++) {
            if (!(lanes.get(i) instanceof Constant)) vector = b.insert(vector, lanes.get(i), i);
        }
        return vector;
    }

    /** The values that stand for an operand of any type. */
    List<Value> parts(Operand operand) {
        Operand.Term term = operand.term();
        if (term instanceof Operand.Variable(String name) && values.containsKey(name))
            return values.get(name);
        List<Part> shape = Part.of(operand.type(), operand.offset());
        var parts = new ArrayList<Value>();
        switch (term) {
            case Operand.Variable(String name) -> {
                for (Part part : shape) parts.add(fn.newInst(Op.PHI, part.type()));
                return forwards.computeIfAbsent(name, _ -> parts);
            }
            case Operand.Fill fill -> {
                // A wide integer's spare bits are always zero.
                for (Part part : shape) {
                    boolean isZero =
                            fill == Operand.Fill.ZERO || !part.stored().equals(part.type());
                    parts.add(
                            isZero ? Constant.zero(part.type()) : Constant.undefined(part.type()));
                }
            }
            case Operand.Bits(BigInteger bits) when shape.size() > 1 -> {
                for (Part part : shape) {
                    long limb = bits.shiftRight(8 * (int) part.offset()).longValue();
                    parts.add(
                            Constant.of(
                                    part.type(), new Constant.Scalar(part.stored(), limb).bits()));
                }
            }
            case Operand.Elements(List<Operand> members) when !Part.isWhole(operand.type()) -> {
                for (Operand member : members) parts.addAll(parts(member));
            }
            case Operand.Bytes(String bytes) -> {
                for (char c : bytes.toCharArray()) parts.add(Constant.of(Type.I8, c));
            }
            case Operand.Expression(Statement expression) ->
                    parts.addAll(instructions.read(expression));
            case Operand.Other(String description) ->
                    throw new Unsupported(operand.offset(), description);
            default -> parts.add(value(operand));
        }
        return parts;
    }
}
