package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvGroupOperationClusteredReduce;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationExclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationInclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationReduce;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicStore;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Passes values between the invocations of a work-group through local memory. All of them must run
 * this code together, also those whose work-items take no part.
 */
final class Exchanges {
    private static final int WORD = Integer.BYTES;

    private final Shader shader;
    private final EntryPoint entry;
    private final ShaderMemory slots;
    private final ShaderMemory votes =
            new ShaderMemory(ShaderMemory.Kind.WORKGROUP, "votes", SubGroupLayout.VOTE_BYTES);

    /** The variable that counts the votes so far. */
    private @Nullable Inst round;

    Exchanges(Shader shader, EntryPoint entry) {
        this.shader = shader;
        this.entry = entry;
        long bytes = (long) SubGroupLayout.SLOT_BYTES * GroupIds.requiredItems(entry);
        slots = new ShaderMemory(ShaderMemory.Kind.WORKGROUP, "slots", bytes);
        if (bytes == 0) slots.traits().add(ShaderMemory.Trait.PER_WORK_ITEM);
    }

    /** Does a barrier or a sub-group operation for the work-items that are active. */
    Value perform(Builder b, Inst operation, Value isActive) {
        return switch (operation.op()) {
            case BARRIER -> b.emitLike(operation, Type.VOID, operation.operands());
            case SUB_GROUP_BARRIER -> barrier(b, Fences.ALL);
            case SUB_GROUP_SHUFFLE ->
                    shuffle(b, operation.operand(0), operation.operand(1), isActive);
            case SUB_GROUP_BALLOT -> ballot(b, b.and(isActive, operation.operand(0)));
            default -> combine(b, operation, isActive);
        };
    }

    private Value shuffle(Builder b, Value value, Value lane, Value isActive) {
        Value source = b.op(Op.AND, lane, ids(b).fixedSize() - 1);
        Value offered = b.select(isActive, value, Constant.zero(value.type()));
        return exchange(b, offered, List.of(source)).getFirst();
    }

    private Value ballot(Builder b, Value vote) {
        Value bit = b.op(Op.SHL, b.cast(Op.ZEXT, vote, Type.I32), ids(b).lane());
        return combine(b, Combiner.OR, bit, SpvGroupOperationReduce, ids(b).fixedSize());
    }

    private Value combine(Builder b, Inst call, Value isActive) {
        Combiner combiner = Objects.requireNonNull(Combiner.of(shader.intrinsicOf(call)));
        int operation = number(call.operand(1));
        boolean isClustered = operation == SpvGroupOperationClusteredReduce;
        int count = isClustered ? number(call.operand(3)) : ids(b).fixedSize();
        Value offered = b.select(isActive, call.operand(2), combiner.identity(call.type()));
        return combine(b, combiner, offered, operation, count);
    }

    private static int number(Value constant) {
        return (int) ((Constant.Scalar) constant).bits();
    }

    /** Each work-item combines for itself the aligned run of {@code count} lanes that it is in. */
    private Value combine(Builder b, Combiner combiner, Value x, int operation, int count) {
        GroupIds ids = ids(b);
        Value lane = ids.lane();
        Value first = b.op(Op.AND, lane, -count);
        var sources = new ArrayList<Value>();
        for (int i = 0; i < count; i++) sources.add(b.op(Op.ADD, first, i));
        List<Value> values = exchange(b, x, sources);

        // The lanes below this one count.
        Value end = Constant.i32(ids.fixedSize());
        if (operation == SpvGroupOperationExclusiveScan) end = lane;
        else if (operation == SpvGroupOperationInclusiveScan) end = b.op(Op.ADD, lane, 1);
        else if (!ids.itemsAreMultipleOf(count)) end = b.sub(ids.items(), b.sub(ids.index(), lane));
        Value total = null;
        for (int i = 0; i < count; i++) {
            Value term = values.get(i);
            if (!(end instanceof Constant)) {
                Value counts = b.compare(Comparison.ULT, sources.get(i), end);
                term = b.select(counts, term, combiner.identity(x.type()));
            }
            total = total == null ? term : b.op(combiner.op, total, term);
        }
        return Objects.requireNonNull(total);
    }

    /** The values that these lanes offer. A lane past the group's end stands for the last. */
    private List<Value> exchange(Builder b, Value offered, List<Value> lanes) {
        GroupIds ids = ids(b);
        Value own = ids.index();
        Value first = b.op(Op.AND, own, -ids.fixedSize());
        boolean isWhole = ids.itemsAreMultipleOf(ids.fixedSize());
        Value last = b.op(Op.SUB, ids.items(), 1);
        var words = new ArrayList<List<Value>>();
        for (int i = 0; i < lanes.size(); i++) words.add(new ArrayList<>());
        for (Value word : Lanes.regroup(b, List.of(offered), Type.I32)) {
            access(b, slots, SpvOpStore, own, word);
            barrier(b, Fences.LOCAL);
            for (int i = 0; i < lanes.size(); i++) {
                Value slot = b.add(first, lanes.get(i));
                if (!isWhole) slot = b.op(Op.UMIN, slot, last);
                words.get(i).add(access(b, slots, SpvOpLoad, slot));
            }
            barrier(b, Fences.LOCAL);
        }
        var values = new ArrayList<Value>();
        for (List<Value> each : words) values.add(Lanes.assemble(b, each, offered.type()));
        return values;
    }

    /**
     * Whether any invocation of the group has a wish. Those that do write the number of the vote,
     * so nothing needs clearing. Votes take two words in turn, so one barrier is enough.
     */
    Value any(Builder b, Value wish) {
        if (round == null) round = startVoting(Builder.before(b.function().entry().afterPhis()));
        Value number = b.op(Op.ADD, b.load(Type.I32, round, WORD), 1);
        b.store(round, number, WORD);
        Value place = b.op(Op.AND, number, 1);
        Block write = b.function().addBlock();
        Block read = b.function().addBlock();
        b.branch(wish, write, read);
        b.moveToEnd(write);
        access(b, votes, shader.atomicStore(), place, number);
        b.jump(read);
        b.moveToEnd(read);
        barrier(b, Fences.LOCAL);
        return b.compare(Comparison.EQ, access(b, votes, SpvOpLoad, place), number);
    }

    private Inst startVoting(Builder b) {
        Inst count = b.alloca(WORD, WORD);
        b.store(count, Constant.i32(0), WORD);
        for (int i = 0; i < votes.length(); i++)
            access(b, votes, shader.atomicStore(), Constant.i32(i), Constant.i32(0));
        barrier(b, Fences.LOCAL);
        return count;
    }

    private GroupIds ids(Builder b) {
        return new GroupIds(shader, entry, b);
    }

    private static Value barrier(Builder b, int fences) {
        return b.emit(Op.BARRIER, Type.VOID, Constant.i32(fences));
    }

    private Value access(Builder b, ShaderMemory memory, int opcode, Value... operands) {
        var access = new Intrinsic.ElementAccess(memory, Type.I32, opcode, false);
        boolean isStore = opcode == SpvOpStore || opcode == SpvOpAtomicStore;
        return shader.call(b, access, isStore ? Type.VOID : Type.I32, operands);
    }
}
