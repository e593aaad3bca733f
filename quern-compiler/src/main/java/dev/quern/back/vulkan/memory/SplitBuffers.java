package dev.quern.back.vulkan.memory;

import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * Makes each access to a buffer in {@link BufferPieces} branch to the piece that holds its element.
 * Elements are aligned, so none lies in two pieces. Pointers and checks still see one buffer.
 */
public record SplitBuffers(Shader shader) implements Pass {
    @Override
    public boolean run(Module module) {
        if (shader.bufferPieces().counts().isEmpty()) return false;
        for (EntryPoint entry : shader.entryPoints()) split(entry);
        return true;
    }

    private void split(EntryPoint entry) {
        var pieces = new HashMap<Descriptor, List<ShaderMemory>>();
        shader.bufferPieces()
                .counts()
                .forEach((ordinal, count) -> {
                    if (entry.arguments().get(ordinal) instanceof ShaderArgument.Bound bound
                            && bound.report() == ReflectionOp.ARGUMENT_STORAGE_BUFFER)
                        pieces.put(bound.descriptor(), follow(bound.descriptor(), count - 1));
                });
        for (Function fn : entry.functions()) {
            // Last first, so that splitting a block never moves much of it.
            for (Inst call : CallGraph.calls(fn).reversed()) {
                Intrinsic intrinsic = shader.intrinsicOf(call);
                if (intrinsic instanceof Intrinsic.ElementAccess access) {
                    List<ShaderMemory> rest = pieces.get(access.memory().descriptor());
                    if (rest != null) branch(call, access, withFirst(access.memory(), rest));
                } else if (intrinsic instanceof Intrinsic.Size(ShaderMemory first)) {
                    List<ShaderMemory> rest = pieces.get(first.descriptor());
                    if (rest != null) call.replaceWith(size(call, withFirst(first, rest)));
                }
            }
        }
    }

    private static List<ShaderMemory> follow(Descriptor first, int count) {
        var rest = new ArrayList<ShaderMemory>();
        for (int i = 1; i <= count; i++) {
            rest.add(new ShaderMemory(ShaderMemory.Kind.STORAGE_BUFFER, first.name() + i, 0));
            first.followers().add(rest.getLast().descriptor());
        }
        return rest;
    }

    /** All the pieces, which are decorated as the first is. */
    private static List<ShaderMemory> withFirst(ShaderMemory first, List<ShaderMemory> rest) {
        var all = new ArrayList<>(List.of(first));
        for (ShaderMemory piece : rest) {
            piece.traits().addAll(first.traits());
            piece.views().addAll(first.views());
            all.add(piece);
        }
        return all;
    }

    private Value size(Inst call, List<ShaderMemory> pieces) {
        Builder b = Builder.before(call);
        Value last = shader.call(b, new Intrinsic.Size(pieces.getLast()), Type.I32);
        return b.op(Op.ADD, last, shader.bufferPieces().size() * (pieces.size() - 1));
    }

    private void branch(Inst call, Intrinsic.ElementAccess access, List<ShaderMemory> pieces) {
        Block before = call.parent();
        Block after = before.splitAt(call);
        var b = new Builder(before);
        b.setLocation(call.location());
        Value result = search(b, call, access, pieces, 0);
        b.jump(after);
        call.replaceWith(result);
    }

    /** A binary search of pieces, the first of which starts at element {@code start}. */
    private Value search(
            Builder b,
            Inst call,
            Intrinsic.ElementAccess access,
            List<ShaderMemory> pieces,
            long start) {
        Value[] operands = call.operands();
        if (pieces.size() == 1) {
            // An index past the last piece stays past it, where robust access applies.
            if (start != 0) operands[0] = b.op(Op.SUB, operands[0], start);
            var part =
                    new Intrinsic.ElementAccess(
                            pieces.getFirst(), access.view(), access.opcode(), access.isStrict());
            return shader.call(b, part, call.type(), operands);
        }

        int half = pieces.size() / 2;
        long middle = start + half * shader.bufferPieces().size() / Lanes.bytes(access.view());
        Block low = b.function().addBlock();
        Block high = b.function().addBlock();
        Block join = b.function().addBlock();
        Inst result = call.type().isVoid() ? null : Builder.phi(join, call.type());
        b.branch(b.compare(Comparison.ULT, operands[0], middle), low, high);
        for (Block side : List.of(low, high)) {
            b.moveToEnd(side);
            Value part =
                    side == low
                            ? search(b, call, access, pieces.subList(0, half), start)
                            : search(b, call, access, pieces.subList(half, pieces.size()), middle);
            if (result != null) result.add(part, b.block());
            b.jump(join);
        }
        b.moveToEnd(join);
        return result != null ? result : Constant.undefined(Type.VOID);
    }
}
