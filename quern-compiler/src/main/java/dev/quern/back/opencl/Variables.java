package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Declares the variables outside functions: the program's own, and SPIR-V's built-in ones. */
final class Variables {
    /** One instruction holds a constant array, so longer data comes in pieces. */
    private static final int MOST_ELEMENTS = 32768;

    private final SpirvModule out;
    private final Types types;
    private final Module module;
    private final Map<Global, Integer> globals = new HashMap<>();
    private final Map<Integer, Integer> builtIns = new LinkedHashMap<>();

    private record Piece(int type, int value) {}

    Variables(SpirvModule out, Types types, Module module) {
        this.out = out;
        this.types = types;
        this.module = module;
    }

    int builtIn(int builtIn, Type type) {
        Integer id = builtIns.get(builtIn);
        if (id == null) {
            id = out.variable(SpvStorageClassInput, types.of(type));
            out.decorate(id, SpvDecorationBuiltIn, builtIn);
            out.decorate(id, SpvDecorationConstant);
            builtIns.put(builtIn, id);
        }
        return id;
    }

    /** The built-in variables of all kernels, which any of them may list. */
    int[] interfaces() {
        return builtIns.values().stream().mapToInt(id -> id).toArray();
    }

    /** A variable, which is declared after all those whose addresses it starts with. */
    int of(Global wanted, Inst user) {
        var path = new LinkedHashSet<Global>();
        if (!globals.containsKey(wanted)) path.add(wanted);
        while (!path.isEmpty()) {
            Global needed = firstUndeclaredTarget(path.getLast());
            if (needed == null) {
                declare(path.removeLast());
            } else if (!path.add(needed)) {
                throw new TargetException(
                        user,
                        "the initialiser of '%s' leads back to its own address, which SPIR-V cannot express"
                                .formatted(needed.sourceName()));
            }
        }
        return Objects.requireNonNull(globals.get(wanted));
    }

    private @Nullable Global firstUndeclaredTarget(Global global) {
        for (Global.Address address : global.addresses()) {
            if (!globals.containsKey(address.target())) return address.target();
        }
        return null;
    }

    private void declare(Global global) {
        int storage = Types.storageClass(global.type());
        int id;
        if (global.space() == AddressSpace.LOCAL) {
            Type unit = Types.unit(global.size(), global.alignment());
            id = out.variable(storage, types.bytes(unit, global.size()));
        } else {
            Piece data = joined(pieces(global));
            id = out.variable(storage, data.type(), data.value());
            if (global.isReadOnly()) out.decorate(id, SpvDecorationConstant);
        }
        out.name(id, global.name());
        out.decorate(id, SpvDecorationAlignment, global.alignment());
        globals.put(global, id);
    }

    private List<Piece> pieces(Global global) {
        var addresses = new ArrayList<>(global.addresses());
        addresses.sort(Comparator.comparingLong(Global.Address::at));
        var pieces = new ArrayList<Piece>();
        long done = 0;
        for (Global.Address address : addresses) {
            addData(global, done, address.at(), pieces);
            pieces.add(pointer(address));
            done = address.at() + module.pointerBits() / Byte.SIZE;
        }
        addData(global, done, Math.max(global.size(), 1), pieces);
        return pieces;
    }

    private void addData(Global global, long start, long end, List<Piece> pieces) {
        byte[] data = global.data();
        Type unit = Types.unit(start | end, global.alignment());
        int step = unit.bits() / Byte.SIZE;
        // A string stays one array, and only a long run of zeros becomes a null constant.
        while (start < end && (start < data.length || end - start == 1)) {
            var elements = new int[(int) Math.min((end - start) / step, MOST_ELEMENTS)];
            for (int i = 0; i < elements.length; i++, start += step) {
                elements[i] = types.constant(Constant.read(unit, data, start));
            }
            int type = types.bytes(unit, (long) elements.length * step);
            pieces.add(new Piece(type, out.constant(SpvOpConstantComposite, type, elements)));
        }
        if (start == end) return;
        int type = types.bytes(unit, end - start);
        pieces.add(new Piece(type, out.constant(SpvOpConstantNull, type)));
    }

    private Piece pointer(Global.Address address) {
        int type = types.of(address.target().type());
        int target = Objects.requireNonNull(globals.get(address.target()));
        int value = out.constant(SpvOpSpecConstantOp, type, SpvOpBitcast, target);
        if (address.offset() == 0) return new Piece(type, value);
        int offset = types.constant(module.sizeType(), address.offset());
        return new Piece(
                type, out.constant(SpvOpSpecConstantOp, type, SpvOpPtrAccessChain, value, offset));
    }

    private Piece joined(List<Piece> pieces) {
        if (pieces.size() == 1) return pieces.getFirst();
        int type =
                out.distinctType(SpvOpTypeStruct, pieces.stream().mapToInt(Piece::type).toArray());
        out.decorate(type, SpvDecorationCPacked);
        int[] values = pieces.stream().mapToInt(Piece::value).toArray();
        return new Piece(type, out.constant(SpvOpSpecConstantComposite, type, values));
    }
}
