package dev.quern.front.spirv;

import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values of one function, by id, and the statements that run ahead of its first block. */
final class Locals {
    /** A value, the id of its type, and for a pointer what is known of how to access it. */
    record Local(Operand operand, int typeId, boolean isVolatile, boolean isPacked) {}

    final List<Statement> prologue = new ArrayList<>();

    private final Map<Integer, Local> byId = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final Map<String, String> symbolsAt = new HashMap<>();

    /** The module's variable whose start a pointer plainly is, or null. */
    @Nullable String symbolAt(Operand pointer) {
        if (pointer.term() instanceof Operand.Symbol(String symbol)) return symbol;
        if (pointer.term() instanceof Operand.Variable(String name)) return symbolsAt.get(name);
        return pointer.term() instanceof Operand.Expression(Statement made) ? symbolAt(made) : null;
    }

    private @Nullable String symbolAt(Statement made) {
        if (!made.opcode().equals("addrspacecast") && !made.opcode().equals("getelementptr"))
            return null;
        boolean stays = made.operands().stream().skip(1).allMatch(index -> Constants.is(index, 0));
        return stays ? symbolAt(made.operand(0)) : null;
    }

    void note(Name name, Statement made) {
        String symbol = symbolAt(made);
        if (symbol != null) symbolsAt.put(name.text(), symbol);
    }

    @Nullable Local find(int id) {
        return byId.get(id);
    }

    void define(int id, Local local, Instruction in) {
        if (byId.put(id, local) != null) throw in.malformed("defines %" + id + " again");
    }

    /** A name that no other value has. If none is wanted, it is a number. */
    Name name(String wanted, int at) {
        String text = wanted.isEmpty() ? Integer.toString(names.size()) : wanted;
        while (!names.add(text)) text += "." + names.size();
        return new Name(text, wanted.isEmpty(), at);
    }
}
