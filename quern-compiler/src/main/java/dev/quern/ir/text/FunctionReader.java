package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.Lexer.Kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a function's parameters and blocks, and resolves the names in them. */
final class FunctionReader {
    /** A name as written. One that is only a number is not kept in the IR. */
    private record Name(String text, boolean isNumber, int offset) {}

    /** A stand-in for a value that is used ahead of its definition. */
    private record Forward(Inst placeholder, int offset) {}

    private final IrReader reader;
    private final Lexer in;
    private final Function fn;
    private final Map<String, Value> values = new HashMap<>();
    private final Map<String, Forward> forwards = new LinkedHashMap<>();
    private final Map<String, Block> blocks = new HashMap<>();

    /** The blocks that are named but not yet reached, with where they were first named. */
    private final Map<Block, Name> missingBlocks = new LinkedHashMap<>();

    private int unnamedParameters;

    /** Reads the parameter list, and declares the function. */
    FunctionReader(IrReader reader, String name, Type result) {
        this.reader = reader;
        in = reader.in;
        var types = new ArrayList<Type>();
        var attributes = new ArrayList<Attributes>();
        var names = new ArrayList<Name>();
        boolean variadic = false;
        in.expect("(");
        while (!variadic && !in.at(")")) {
            if (!types.isEmpty()) in.expect(",");
            variadic = in.accept("...");
            if (variadic) continue;
            types.add(reader.types.type());
            attributes.add(Attributes.read(in, reader.types));
            names.add(in.kind() == Kind.LOCAL ? name() : implicitName());
            if (names.getLast().isNumber()) unnamedParameters++;
        }
        in.expect(")");
        fn = reader.module.addFunction(name, result, types);
        if (variadic) fn.traits().add(Function.Trait.VARIADIC);
        for (Param param : fn.params()) {
            param.setByValue(attributes.get(param.index()).byValue());
            define(names.get(param.index()), param);
        }
    }

    Function function() {
        return fn;
    }

    private Name name() {
        var name = new Name(in.value(), in.isNumbered(), in.offset());
        in.next();
        return name;
    }

    /** The number that LLVM gives a parameter or an entry block with no name. */
    private Name implicitName() {
        return new Name(Integer.toString(unnamedParameters), true, in.offset());
    }

    void readBody(int offset) {
        in.seek(offset);
        in.expect("{");
        var order =
                new ArrayList<>(
                        List.of(atLabel() ? startBlock(label()) : startBlock(implicitName())));
        var instructions = new InstructionReader(reader, this, order.getFirst());
        while (!in.accept("}")) {
            if (atLabel()) {
                order.add(startBlock(label()));
                instructions.moveTo(order.getLast());
            } else if (in.kind() == Kind.GROUP) {
                in.skipLine(); // a debug record
            } else {
                readStatement(instructions);
            }
        }
        requireAllDefined();
        fn.reorderBlocks(order);
    }

    private boolean atLabel() {
        return (in.kind() == Kind.WORD || in.kind() == Kind.STRING) && in.touches(':');
    }

    private Name label() {
        Name name = name();
        in.expect(":");
        return name;
    }

    private Block startBlock(Name name) {
        Block block = block(name);
        if (missingBlocks.remove(block) == null) {
            throw in.error(name.offset(), "block %" + name.text() + " is defined twice");
        }
        return block;
    }

    private void readStatement(InstructionReader instructions) {
        int start = in.offset();
        Name name = in.kind() == Kind.LOCAL ? name() : null;
        if (name != null) in.expect("=");
        Value value = instructions.read();
        Inst made = value instanceof Inst inst && inst.isPlaced() ? inst : null;
        boolean isNew = made != null && reader.instOffsets.putIfAbsent(made, start) == null;
        reader.metadata.readAttachments(isNew ? made : null);
        if (name == null) return;
        if (value == null || value.type().isVoid())
            throw in.error(start, "this gives no value to name");
        define(name, value);
    }

    private void define(Name name, Value value) {
        if (values.put(name.text(), value) != null) {
            throw in.error(name.offset(), "%" + name.text() + " is defined twice");
        }
        if (value instanceof Local local && !name.isNumber() && local.name() == null) {
            local.setName(name.text());
        }
        Forward forward = forwards.remove(name.text());
        if (forward == null) return;
        requireType(value, forward.placeholder().type(), forward.offset());
        forward.placeholder().replaceUsesWith(value);
    }

    private void requireAllDefined() {
        if (!forwards.isEmpty()) {
            Map.Entry<String, Forward> first = forwards.entrySet().iterator().next();
            throw in.error(first.getValue().offset(), "no value is named %" + first.getKey());
        }
        if (!missingBlocks.isEmpty()) {
            Name first = missingBlocks.values().iterator().next();
            throw in.error(first.offset(), "no block is named %" + first.text());
        }
    }

    private Value requireType(Value value, Type type, int offset) {
        if (value.type().equals(type)) return value;
        throw in.error(offset, "this has type " + value.type() + ", not " + type);
    }

    /** Reads a value whose type has been read. */
    Value value(Type type) {
        int at = in.offset();
        if (in.kind() == Kind.GLOBAL) {
            Global global = reader.constants.global();
            return requireType(global, type, at);
        }
        if (in.kind() != Kind.LOCAL) return reader.constants.constant(type);
        String name = name().text();
        Value value = values.get(name);
        if (value == null) {
            value =
                    forwards.computeIfAbsent(name, _ -> new Forward(fn.newInst(Op.PHI, type), at))
                            .placeholder();
        }
        return requireType(value, type, at);
    }

    Value typedValue() {
        return value(reader.types.type());
    }

    /** Reads {@code %name} as a block. */
    Block block() {
        if (in.kind() != Kind.LOCAL) throw in.expected("a block");
        return block(name());
    }

    private Block block(Name name) {
        Block block = blocks.get(name.text());
        if (block != null) return block;
        block = fn.addBlock();
        if (!name.isNumber()) block.setName(name.text());
        blocks.put(name.text(), block);
        missingBlocks.put(block, name);
        return block;
    }
}
