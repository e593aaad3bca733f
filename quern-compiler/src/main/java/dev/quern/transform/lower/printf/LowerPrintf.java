package dev.quern.transform.lower.printf;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.lower.printf.Literals.Literal;
import dev.quern.transform.lower.printf.PrintfTable.Message;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces each printf call by an atomic reservation in a new global buffer, and plain stores. */
public final class LowerPrintf {
    /** What messages call the buffer. No variable can have this name. */
    public static final String BUFFER_NAME = "printf buffer";

    private static final int WORD = Integer.BYTES;

    /** Where the count of reserved words stops growing, well before it could wrap. */
    static final int MAX_COUNT = 1 << 30;

    private static final String UNKNOWN = "(not a string literal)";

    private final Module module;
    private final Global buffer;
    private final long capacity;
    private final boolean isForOtherHosts;
    private final Map<Message, Integer> ids = new LinkedHashMap<>();

    private LowerPrintf(Module module, long bufferSize, boolean isForOtherHosts) {
        this.module = module;
        this.isForOtherHosts = isForOtherHosts;
        String name = module.freeName("printf.buffer");
        buffer = new Global(name, BUFFER_NAME, AddressSpace.GLOBAL, bufferSize, WORD, false);
        capacity = bufferSize / WORD - 1;
    }

    /** Lowers a module's calls, and tells how to read their records; null if it has no calls. */
    public static @Nullable PrintfTable run(Module module, long bufferSize) {
        return run(module, bufferSize, false);
    }

    /**
     * As {@link #run}, with records that clvk can parse. It finds the end of a record from its
     * format, and takes a format with no {@code %} for the last in the buffer. So no record has
     * more arguments than its format uses, and plain text is the argument of a {@code %s}.
     */
    public static @Nullable PrintfTable runForOtherHosts(Module module, long bufferSize) {
        return run(module, bufferSize, true);
    }

    private static @Nullable PrintfTable run(
            Module module, long bufferSize, boolean isForOtherHosts) {
        Function printf = module.function("printf");
        if (printf == null || !printf.isDeclaration()) return null;
        var lowering = new LowerPrintf(module, bufferSize, isForOtherHosts);
        module.addGlobal(lowering.buffer);
        for (Function function : module.functions()) {
            // Going backwards, each split moves only the instructions up to the next call.
            for (Inst inst : function.instructions().reversed()) {
                if (Literals.isPrintf(inst)) lowering.lower(inst);
            }
        }
        module.remove(printf);
        return new PrintfTable(lowering.buffer, List.copyOf(lowering.ids.keySet()));
    }

    private void lower(Inst call) {
        Builder b = Builder.before(call);
        Literal format = Literals.at(call.operand(0));
        boolean isQuoted = isForOtherHosts && format != null && !format.text().contains("%");
        List<Value> arguments =
                isQuoted
                        ? List.of(idOf(b, call.operand(0), List.of()))
                        : arguments(b, call, format);
        var types = new ArrayList<Type>();
        for (Value argument : arguments) types.add(argument.type());
        Value id = isQuoted ? id("%s", types) : idOf(b, call.operand(0), types);
        int words = PrintfTable.words(types);
        Value start = b.atomic(AtomicOp.ADD, buffer, Constant.i32(words));
        Value fits = b.compare(Comparison.ULT, start, Math.max(0, capacity - words + 1));
        Value result = b.select(fits, Constant.i32(0), Constant.i32(-1));
        Value offset = b.op(Op.MUL, b.resize(start, module.sizeType(), false), WORD);
        Value place = b.ptrAdd(b.ptrAdd(buffer, WORD), offset);

        Block head = call.parent();
        Block rest = head.splitAt(call);
        Block write = head.function().addBlock();
        Block overflow = head.function().addBlock();
        call.replaceWith(result);
        b.moveToEnd(head);
        b.branch(fits, write, overflow);
        b.moveToEnd(write);
        writeRecord(b, place, id, arguments);
        b.jump(rest);
        b.moveToEnd(overflow);
        markOverflow(b, start, place, id, rest);
    }

    private void writeRecord(Builder b, Value place, Value id, List<Value> arguments) {
        b.store(place, id, WORD);
        long at = WORD;
        for (Value argument : arguments) {
            b.store(b.ptrAdd(place, at), argument, WORD);
            at += (long) WORD * PrintfTable.words(argument.type());
        }
    }

    /** The first record that does not fit leaves its id, so that a reader sees where to stop. */
    private void markOverflow(Builder b, Value start, Value place, Value id, Block rest) {
        b.atomic(AtomicOp.UMIN, buffer, Constant.i32(MAX_COUNT));
        Block mark = b.function().addBlock();
        b.branch(b.compare(Comparison.ULT, start, capacity), mark, rest);
        b.moveToEnd(mark);
        b.store(place, id, WORD);
        b.jump(rest);
    }

    /** The arguments as numbers: a string is its id, and any other pointer is its address. */
    private List<Value> arguments(Builder b, Inst call, @Nullable Literal format) {
        List<Conversion> conversions =
                format == null ? List.of() : Format.parse(format.text()).conversions();
        int end = call.operandCount();
        if (isForOtherHosts && format != null) end = Math.min(end, 1 + conversions.size());
        var arguments = new ArrayList<Value>();
        for (int i = 1; i < end; i++) {
            Value argument = call.operand(i);
            boolean maybeString = i > conversions.size() || conversions.get(i - 1).letter() == 's';
            if (maybeString && Literals.isConstantPointer(argument.type())) {
                arguments.add(idOf(b, argument, List.of()));
            } else if (argument.type().isPointer()) {
                arguments.add(b.cast(Op.PTRTOINT, argument, module.sizeType()));
            } else {
                arguments.add(argument.type().bits() == 0 ? Constant.i32(0) : argument);
            }
        }
        return arguments;
    }

    /** The id of a string. One that is chosen at run time is looked for among all the literals. */
    private Value idOf(Builder b, Value pointer, List<Type> types) {
        Literal known = Literals.at(pointer);
        if (known != null) return id(known.text(), types);
        Value id = id(UNKNOWN, types);
        if (!Literals.isConstantPointer(pointer.type())) return id;
        for (Literal literal : Literals.all(module)) {
            Value address = b.ptrAdd(literal.global(), literal.offset());
            Value matches = b.compare(Comparison.EQ, pointer, address);
            id = b.select(matches, id(literal.text(), types), id);
        }
        return id;
    }

    /** Ids start at 1, so a record that a failed launch never wrote reads as the end. */
    private Value id(String text, List<Type> types) {
        return Constant.i32(ids.computeIfAbsent(new Message(text, types), _ -> ids.size() + 1));
    }
}
