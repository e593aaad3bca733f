package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.BlockOrder;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the variables and arguments that each pointer of one kernel may point into, regardless of
 * the order of instructions and of who calls a function. A pointer that is stored or cast to an
 * integer escapes, and one that is loaded or made from an integer may be any that has escaped.
 */
final class PointsTo {
    /** Stands for the null pointer and, with physical addresses, for any buffer. */
    static final Value NOWHERE = Constant.zero(Type.pointer(AddressSpace.GENERIC));

    /** What a pointer may point into. Pointers that differ by an offset or a cast share one. */
    static final class Node {
        private final BitSet members = new BitSet();
        private final List<Node> feeds = new ArrayList<>(2);
        private AddressSpace only = AddressSpace.GENERIC;
        private boolean isForeign;
        private boolean isPending;
    }

    private final List<Value> objects = new ArrayList<>();
    private final IdentityHashMap<Value, Node> nodes = new IdentityHashMap<>();
    private final Map<Function, Node> results = new HashMap<>();
    private final Map<AddressSpace, Node> recovered = new EnumMap<>(AddressSpace.class);
    private final Node escaped = new Node();
    private final Node nowhere = new Node();
    private final Node nothing = new Node();
    private final Deque<Node> pending = new ArrayDeque<>();
    private final List<Inst> accesses = new ArrayList<>();
    private final List<Inst> comparisons = new ArrayList<>();

    /** Takes the variables whose addresses may be in memory before the kernel starts. */
    PointsTo(EntryPoint entry, List<Global> stored) {
        seed(nowhere, NOWHERE);
        feed(nowhere, escaped);
        for (Global global : stored) feed(of(global), escaped);
        for (Param param : entry.function().params()) {
            if (!param.type().isPointer() || param.byValue() != null) continue;
            if (entry.arguments().containsKey(param.index())) feed(nowhere, of(param));
            else seed(of(param), param);
        }
        for (Function fn : entry.functions()) {
            var phis = new ArrayList<Inst>();
            for (Block block : BlockOrder.reversePostorder(fn)) {
                for (Inst inst : block) {
                    if (inst.op() == Op.PHI) phis.add(inst);
                    else visit(inst);
                }
            }
            for (Inst phi : phis) visit(phi);
        }
        solve();
    }

    Node of(Value pointer) {
        if (pointer instanceof Constant)
            return pointer instanceof Constant.Undefined ? nothing : nowhere;
        Node node = nodes.get(pointer);
        if (node != null) return node;
        node = new Node();
        nodes.put(pointer, node);
        if (pointer instanceof Global || pointer.is(Op.ALLOCA)) seed(node, pointer);
        return node;
    }

    Node resultOf(Function fn) {
        return results.computeIfAbsent(fn, _ -> new Node());
    }

    /** Kernel arguments, globals, allocas and {@link #NOWHERE}, in a fixed order. */
    List<Value> objects() {
        return objects;
    }

    List<Value> targets(Node node) {
        var targets = new ArrayList<Value>();
        BitSet members = node.members;
        for (int i = members.nextSetBit(0); i >= 0; i = members.nextSetBit(i + 1))
            targets.add(objects.get(i));
        return targets;
    }

    /** Whether a pointer may have been made from any bits at all, by a load or a cast. */
    boolean mayBeForeign(Node node) {
        return node.isForeign;
    }

    List<Value> escaped() {
        return targets(escaped);
    }

    /** The loads, stores and atomics. */
    List<Inst> accesses() {
        return accesses;
    }

    /** The comparisons of pointers. */
    List<Inst> comparisons() {
        return comparisons;
    }

    private void visit(Inst inst) {
        if (inst.type().isPointer() && inst.type().isVector()) {
            throw new TargetException(inst, "Vulkan has no vectors of pointers");
        }
        switch (inst.op()) {
            case LOAD, STORE, ATOMIC_RMW, CMPXCHG -> accesses.add(inst);
            default -> {}
        }
        for (int i = 0; i < inst.operandCount(); i++) {
            Value operand = inst.operand(i);
            if (operand.type().isPointer()) use(inst, i, of(operand));
        }
        if (!inst.type().isPointer()) return;
        switch (inst.op()) {
            case LOAD, ATOMIC_RMW, INTTOPTR -> nodes.put(inst, recovered(Address.spaceOf(inst)));
            case CALL -> nodes.put(inst, resultOf(inst.callee()));
            default -> of(inst);
        }
    }

    private void use(Inst inst, int index, Node node) {
        switch (inst.op()) {
            case PTRADD, ADDRSPACECAST -> nodes.put(inst, node);
            case PHI, SELECT -> feed(node, of(inst));
            case CALL -> feed(node, of(inst.callee().param(index)));
            case RET -> feed(node, resultOf(inst.parent().function()));
            case ICMP -> {
                if (index == 0) comparisons.add(inst);
            }
            default -> {
                if (inst.op() == Op.PTRTOINT || index > 0) feed(node, escaped);
            }
        }
    }

    private Node recovered(AddressSpace space) {
        Node node = recovered.get(space);
        if (node != null) return node;
        node = new Node();
        node.only = space;
        node.isForeign = true;
        recovered.put(space, node);
        feed(escaped, node);
        return node;
    }

    private void seed(Node node, Value object) {
        node.members.set(objects.size());
        objects.add(object);
        schedule(node);
    }

    private static void feed(Node source, Node sink) {
        source.feeds.add(sink);
    }

    private void schedule(Node node) {
        if (!node.isPending) pending.add(node);
        node.isPending = true;
    }

    private void solve() {
        while (!pending.isEmpty()) {
            Node source = pending.remove();
            source.isPending = false;
            for (Node sink : source.feeds) {
                int before = sink.members.cardinality();
                if (sink.only == AddressSpace.GENERIC) sink.members.or(source.members);
                else addFitting(source, sink);
                if (sink.members.cardinality() != before || (source.isForeign && !sink.isForeign))
                    schedule(sink);
                sink.isForeign |= source.isForeign;
            }
        }
    }

    private void addFitting(Node source, Node sink) {
        BitSet members = source.members;
        for (int i = members.nextSetBit(0); i >= 0; i = members.nextSetBit(i + 1)) {
            if (objects.get(i) == NOWHERE || Address.spaceOf(objects.get(i)) == sink.only)
                sink.members.set(i);
        }
    }

    /** What an access through this pointer may touch, given the pointer's address space. */
    List<Value> touchedBy(Value pointer) {
        List<Value> targets = targets(of(pointer));
        AddressSpace space = Address.spaceOf(pointer);
        targets.removeIf(object ->
                !fits(object == NOWHERE ? AddressSpace.GLOBAL : Address.spaceOf(object), space));
        return targets;
    }

    private static boolean fits(AddressSpace object, AddressSpace pointer) {
        return pointer.encloses(object)
                || (pointer == AddressSpace.CONSTANT && object == AddressSpace.GLOBAL);
    }
}
