package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes a module's globals, with their initial bytes. */
final class GlobalReader {
    private static final int MAX_DATA = 1 << 28;

    /** A constant pointer or integer: an offset from a global, or from zero. */
    private record Place(@Nullable Global base, long offset) {}

    private final IrReader reader;
    private final Module module;
    private final Set<String> external = new HashSet<>();
    private final List<Global.Address> addresses = new ArrayList<>();
    private byte[] data = new byte[0];
    private int length;

    GlobalReader(IrReader reader) {
        this.reader = reader;
        module = reader.module;
    }

    /** Leaves out LLVM's own lists, such as {@code llvm.used}. */
    void read() {
        for (GlobalSyntax global : reader.syntax.globals()) {
            if (global.value() == null) external.add(global.name());
            else if (!global.name().startsWith("llvm.")) declare(global);
        }
        for (GlobalSyntax syntax : reader.syntax.globals()) {
            Global global = module.global(syntax.name());
            if (global == null || syntax.value() == null) continue;
            write(syntax.value(), 0);
            global.initialize(Arrays.copyOf(data, length), addresses);
            addresses.clear();
            data = new byte[0];
            length = 0;
        }
    }

    private void declare(GlobalSyntax global) {
        if (global.space() > AddressSpace.GENERIC.number()) {
            throw new Unsupported(global.offset(), "a variable in address space " + global.space());
        }
        MetadataTable metadata = reader.metadata;
        String name = metadata.text(global.attachments().get("quern.name"), 0);
        if (name.isEmpty()) {
            name = metadata.text(metadata.field(global.attachments().get("dbg"), "var"), "name");
        }
        module.addGlobal(
                new Global(
                        global.name(),
                        name.isEmpty() ? global.name() : name,
                        AddressSpace.numbered(global.space()),
                        global.type().size(),
                        global.alignment(),
                        global.isConstant()));
    }

    /** The address that {@code @name} stands for. */
    Value address(String written, Operand operand) {
        String name = reader.unaliased(written);
        int at = operand.offset();
        Type type = Part.whole(operand.type(), at);
        Global global = module.global(name);
        if (global != null) {
            if (global.type().equals(type)) return global;
            throw reader.error(at, "this has type " + global.type() + ", not " + type);
        }
        if (external.contains(name))
            throw new Unsupported(at, "a variable that another module defines");
        if (reader.syntax.aliases().containsKey(name))
            throw new Unsupported(at, "an alias of an expression");
        if (!reader.isFunction(name)) throw reader.error(at, "no global is named @" + name);
        // A block literal holds its invoke function's address, but clang calls that directly.
        if (name.contains("_block_invoke")) return Constant.zero(type);
        throw new Unsupported(at, "a pointer to a function");
    }

    private void write(Operand value, long offset) {
        LlvmType type = value.type();
        switch (value.term()) {
            case Operand.Fill _ -> {}
            case Operand.Bits(BigInteger bits) -> writeBits(bits, value, offset);
            case Operand.Bytes(String bytes) -> {
                reserve(offset + bytes.length(), value);
                for (int i = 0; i < bytes.length(); i++)
                    data[(int) offset + i] = (byte) bytes.charAt(i);
            }
            case Operand.Elements(List<Operand> elements) -> {
                if (type instanceof LlvmType.Vector
                        && type.scalar() instanceof LlvmType.Int(int bits)
                        && bits != 8 * type.scalar().size()) {
                    throw new Unsupported(value.offset(), "initial data of type " + type);
                }
                for (int i = 0; i < elements.size(); i++) {
                    Operand element = elements.get(i);
                    long at =
                            type instanceof LlvmType.Struct struct
                                    ? struct.offset(i)
                                    : i * element.type().size();
                    write(element, offset + at);
                }
            }
            default -> {
                Place place = evaluate(value);
                if (place.base() == null)
                    writeBits(BigInteger.valueOf(place.offset()), value, offset);
                else addresses.add(new Global.Address(offset, place.base(), place.offset()));
            }
        }
    }

    private void writeBits(BigInteger bits, Operand value, long offset) {
        LlvmType type = value.type();
        int width = type instanceof LlvmType.Int(int count) ? count : 8 * (int) type.size();
        reserve(offset + Math.ceilDiv(width, 8), value);
        for (int low = 0; low < width; low += 8) {
            int mask = (1 << Math.min(width - low, 8)) - 1;
            data[(int) offset + low / 8] = (byte) (bits.shiftRight(low).intValue() & mask);
        }
    }

    private Place evaluate(Operand value) {
        if (value.term() instanceof Operand.Fill) return new Place(null, 0);
        if (value.term() instanceof Operand.Bits(BigInteger bits))
            return new Place(null, bits.longValue());
        boolean fitsPointer =
                8 * value.type().size() == module.pointerBits()
                        && value.type() == value.type().scalar();
        if (value.term() instanceof Operand.Symbol(String name)) {
            return new Place(address(name, value) instanceof Global global ? global : null, 0);
        }
        if (value.term() instanceof Operand.Expression(Statement expression) && fitsPointer) {
            Place first = evaluate(expression.operand(0));
            switch (expression.opcode()) {
                case "addrspacecast", "bitcast", "ptrtoint", "inttoptr" -> {
                    return first;
                }
                case "getelementptr" -> {
                    long offset = first.offset();
                    for (GepIndex step : GepIndex.of(expression)) {
                        offset += step.bytes() * (step.index() == null ? 1 : number(step.index()));
                    }
                    return new Place(first.base(), offset);
                }
                case "add" -> {
                    return new Place(first.base(), first.offset() + number(expression.operand(1)));
                }
                default -> {}
            }
        }
        throw new Unsupported(value.offset(), "this kind of initial value");
    }

    private long number(Operand value) {
        Place place = evaluate(value);
        if (place.base() == null) return place.offset();
        throw new Unsupported(value.offset(), "this kind of initial value");
    }

    private void reserve(long end, Operand value) {
        if (end > MAX_DATA)
            throw new Unsupported(value.offset(), "initial data past " + MAX_DATA + " bytes");
        length = Math.max(length, (int) end);
        if (length > data.length) data = Arrays.copyOf(data, Math.max(length, 2 * data.length));
    }
}
