package dev.quern.ir.syntax;

import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.Lexer.Kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses one function, and checks the names of its values and blocks. */
final class FunctionParser {
    private final Lexer in;
    private final TypeParser types;
    private final OperandParser values;
    private final List<Formal> parameters = new ArrayList<>();
    private final List<Labelled> blocks = new ArrayList<>();
    private final Map<String, LlvmType> defined = new HashMap<>();
    private final Set<String> labels = new HashSet<>();
    private int unnamedParameters;

    FunctionParser(Lexer in, TypeParser types, OperandParser values) {
        this.in = in;
        this.types = types;
        this.values = values;
    }

    /**
     * Parses from {@code define} or {@code declare}. Attribute groups stay unresolved, as {@code
     * #7}.
     */
    FunctionSyntax parse() {
        boolean defines = in.take(Kind.WORD, "'define' or 'declare'").equals("define");
        MetadataParser.attachments(in);
        Set<String> attributes = Attributes.parse(in, types).words;
        LlvmType result = types.type();
        int at = in.offset();
        String name = in.take(Kind.GLOBAL, "the function's name");
        boolean isVariadic = parameters();
        attributes.addAll(Attributes.parse(in, types).words);
        while (in.accept("prefix") || in.accept("prologue") || in.accept("personality"))
            values.typed();
        Map<String, Metadata> attachments = MetadataParser.attachments(in);
        if (defines) body();
        return new FunctionSyntax(
                name, result, parameters, isVariadic, attributes, attachments, blocks, at);
    }

    private boolean parameters() {
        boolean isVariadic = false;
        in.expect("(");
        while (!isVariadic && !in.at(")")) {
            if (!parameters.isEmpty()) in.expect(",");
            isVariadic = in.accept("...");
            if (isVariadic) continue;
            LlvmType type = types.type();
            Attributes attributes = Attributes.parse(in, types);
            Name name = in.kind() == Kind.LOCAL ? StatementParser.name(in) : implicitName();
            if (name.isNumber()) unnamedParameters++;
            define(name, type);
            parameters.add(new Formal(name, type, attributes.byValue, attributes.alignment));
        }
        in.expect(")");
        return isVariadic;
    }

    /** The number that LLVM gives a parameter or an entry block with no name. */
    private Name implicitName() {
        return new Name(Integer.toString(unnamedParameters), true, in.offset());
    }

    private void define(Name name, LlvmType type) {
        if (defined.put(name.text(), type) != null) {
            throw in.error(name.offset(), "%" + name.text() + " is defined twice");
        }
    }

    private void body() {
        in.expect("{");
        if (!atLabel()) startBlock(implicitName());
        while (!in.accept("}")) {
            if (atLabel()) {
                startBlock(StatementParser.name(in));
                in.expect(":");
            } else if (in.kind() == Kind.GROUP || in.at("uselistorder")) {
                in.skipLine(); // A debug record, or a use-list order.
            } else {
                Statement statement = new StatementParser(in, types, values).instruction();
                if (statement.name() != null) define(statement.name(), statement.type());
                blocks.getLast().statements().add(statement);
            }
        }
        for (Labelled block : blocks) {
            for (Statement statement : block.statements()) checkNames(statement);
        }
    }

    private boolean atLabel() {
        return (in.kind() == Kind.WORD || in.kind() == Kind.STRING) && in.touches(':');
    }

    private void startBlock(Name label) {
        if (!labels.add(label.text())) {
            throw in.error(label.offset(), "block %" + label.text() + " is defined twice");
        }
        blocks.add(new Labelled(label, new ArrayList<>()));
    }

    private void checkNames(Statement statement) {
        for (Operand operand : statement.operands()) {
            if (!(operand.term() instanceof Operand.Variable(String name))) continue;
            LlvmType type = defined.get(name);
            if (type == null) throw in.error(operand.offset(), "no value is named %" + name);
            // No type is written for a callee.
            boolean isCallee =
                    operand == statement.operand(0)
                            && type instanceof LlvmType.Pointer
                            && List.of("call", "invoke", "callbr").contains(statement.opcode());
            if (!isCallee && !type.equals(operand.type())) {
                throw in.error(
                        operand.offset(), "this has type " + type + ", not " + operand.type());
            }
        }
        for (Name label : statement.labels()) {
            if (!labels.contains(label.text()))
                throw in.error(label.offset(), "no block is named %" + label.text());
        }
    }
}
