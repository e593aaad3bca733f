package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.BlockOrder;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Copies one function, with a tag and an offset for each pointer. The tag is passed to and from a
 * function only if the pointer may be in several regions, and an access through such a pointer
 * branches on it. A handle, such as an event, holds nothing on Vulkan and becomes 0.
 */
final class PointerRewrite {
    private final Shader shader;
    private final EntryPoint entry;
    private final KernelMemory memory;
    private final PointsTo pointsTo;
    private final Tags tags;
    private final Map<Function, Function> callees;
    private final Function original;
    private final Function copy;
    private final Builder b;
    private final @Nullable AccessChecks checks;

    /** Appends to the entry block, for values that the whole function may use. */
    private final Builder prologue;

    private final @Nullable Value[] values;
    private final @Nullable Tagged[] pointers;
    private final Map<Block, Block> starts = new HashMap<>();
    private final Map<Block, Block> ends = new HashMap<>();

    PointerRewrite(
            Shader shader,
            EntryPoint entry,
            KernelMemory memory,
            Map<Function, Function> callees,
            Function original) {
        this.shader = shader;
        this.entry = entry;
        this.memory = memory;
        this.callees = callees;
        this.original = original;
        pointsTo = memory.pointsTo();
        values = new Value[original.valueLimit()];
        pointers = new Tagged[original.valueLimit()];
        copy = declare();
        prologue = new Builder(copy.addBlock());
        b = new Builder(copy.entry());
        tags = new Tags(shader, memory, prologue);
        checks =
                shader.boundsChecks() == null
                        ? null
                        : new AccessChecks(shader, entry, memory, tags, b);
    }

    private Function declare() {
        var types = new ArrayList<Type>();
        for (Param param : original.isKernel() ? List.<Param>of() : original.params()) {
            types.add(plainType(param.type()));
            if (param.type().isPointer() && memory.isMixed(pointsTo.of(param))) types.add(Type.I32);
        }
        Type result = plainType(original.returnType());
        if (original.returnType().isPointer() && memory.isMixed(pointsTo.resultOf(original)))
            result = result.withLanes(2);
        Function fn = shader.module().addFunction(original.name(), result, types);
        fn.traits().addAll(original.traits());
        fn.setLocation(original.location());
        return fn;
    }

    /** The type of a value, or of a pointer's offset. */
    private Type plainType(Type type) {
        if (type.isPointer()) return memory.offsetType();
        return type.bits() == 0 && !type.isVoid() ? Type.I32 : type;
    }

    Function run() {
        if (original.isKernel()) bindArguments();
        else bindParameters();
        List<Block> order = BlockOrder.reversePostorder(original);
        for (Block block : order) starts.put(block, copy.addBlock());
        var phis = new ArrayList<Inst>();
        for (Block block : order) {
            b.moveToEnd(start(block));
            for (Inst inst : block) {
                b.setLocation(inst.location());
                rewrite(inst);
                if (inst.op() == Op.PHI) phis.add(inst);
            }
            ends.put(block, b.block());
        }
        for (Inst phi : phis) connect(phi);
        prologue.jump(start(original.entry()));
        return copy;
    }

    private void bindArguments() {
        for (Param param : original.params()) {
            if (param.useCount() == 0) continue;
            if (entry.arguments().get(param.index()) instanceof ShaderArgument.ByValue address) {
                int word = address.offset() / Integer.BYTES;
                pointers[param.id()] =
                        new Tagged(Constant.i32(0), address(prologue, address.holder(), word));
            } else if (param.type().isPointer()) {
                pointers[param.id()] = startOf(param);
            } else {
                values[param.id()] = Constant.i32(0);
            }
        }
    }

    private Value address(Builder at, HostValue holder, int word) {
        return Lanes.assemble(
                at,
                List.of(shader.word(at, holder, word), shader.word(at, holder, word + 1)),
                Type.I64);
    }

    private void bindParameters() {
        Iterator<Param> made = copy.params().iterator();
        for (Param param : original.params()) {
            Param first = made.next();
            first.setName(param.name());
            values[param.id()] = first;
            if (!param.type().isPointer()) continue;
            PointsTo.Node node = pointsTo.of(param);
            pointers[param.id()] =
                    new Tagged(memory.isMixed(node) ? made.next() : onlyTag(node), first);
        }
    }

    private Block start(Block block) {
        return Objects.requireNonNull(starts.get(block));
    }

    private Value onlyTag(PointsTo.Node node) {
        List<Region> regions = memory.regions(node);
        return regions.isEmpty() ? Constant.i32(0) : tags.of(regions.getFirst());
    }

    private Tagged startOf(Value object) {
        Region.Place place = memory.placeOf(object);
        return new Tagged(
                tags.of(place.region()), Constant.of(memory.offsetType(), place.offset()));
    }

    private Tagged pointer(Value value) {
        if (value instanceof Local local) return Objects.requireNonNull(pointers[local.id()]);
        if (value instanceof Global) return startOf(value);
        return new Tagged(Constant.i32(0), Constant.zero(memory.offsetType()));
    }

    /** The copy of a value that is not a pointer. */
    private Value plain(Value value) {
        if (value instanceof Local local) return Objects.requireNonNull(values[local.id()]);
        return value.type().bits() == 0 ? Constant.i32(0) : value;
    }

    private void rewrite(Inst inst) {
        if (inst.type().isPointer()) pointers[inst.id()] = rewritePointer(inst);
        else values[inst.id()] = rewritePlain(inst);
    }

    private Tagged rewritePointer(Inst inst) {
        return switch (inst.op()) {
            case ALLOCA -> startOf(inst);
            case ADDRSPACECAST -> pointer(inst.operand(0));
            case PTRADD -> {
                Tagged base = pointer(inst.operand(0));
                Value distance = b.resize(plain(inst.operand(1)), memory.offsetType(), true);
                yield new Tagged(base.tag(), b.add(base.offset(), distance));
            }
            case PHI -> {
                PointsTo.Node node = pointsTo.of(inst);
                yield new Tagged(
                        memory.isMixed(node) ? b.emit(Op.PHI, Type.I32) : onlyTag(node),
                        b.emit(Op.PHI, memory.offsetType()));
            }
            case SELECT -> {
                Value condition = plain(inst.operand(0));
                Tagged x = pointer(inst.operand(1));
                Tagged y = pointer(inst.operand(2));
                yield new Tagged(
                        b.select(condition, x.tag(), y.tag()),
                        b.select(condition, x.offset(), y.offset()));
            }
            case INTTOPTR ->
                    unpack(
                            inst,
                            b.resize(plain(inst.operand(0)), shader.module().sizeType(), false));
            case CALL -> {
                Value result = call(inst);
                if (!result.type().isVector()) yield new Tagged(onlyTag(pointsTo.of(inst)), result);
                yield new Tagged(
                        b.resize(b.extract(result, 1), Type.I32, false), b.extract(result, 0));
            }
            default -> unpack(inst, access(inst));
        };
    }

    private Value pack(Value pointer) {
        return tags.codec().pack(b, pointer(pointer), memory.regions(pointsTo.of(pointer)));
    }

    private Tagged unpack(Inst pointer, Value bits) {
        return tags.codec().unpack(b, bits, memory.touchedBy(pointer));
    }

    private Value rewritePlain(Inst inst) {
        return switch (inst.op()) {
            case LOAD, STORE, ATOMIC_RMW, CMPXCHG -> access(inst);
            case CALL -> call(inst);
            case UNREACHABLE -> unreachable(inst);
            case PHI -> b.emitLike(inst, plainType(inst.type()));
            case MAKE_SAMPLER -> Constant.i32(0);
            case PTRTOINT -> b.resize(pack(inst.operand(0)), inst.type(), false);
            case ADDRESS_SPACE -> addressSpace(inst.operand(0));
            default -> {
                if (inst.operandCount() == 0 || !inst.operand(0).type().isPointer())
                    yield repeat(inst);
                yield inst.op() == Op.RET ? ret(pointer(inst.operand(0))) : compare(inst);
            }
        };
    }

    private Value repeat(Inst inst) {
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) operands[i] = plain(operands[i]);
        Inst made = b.emitLike(inst, plainType(inst.type()), operands);
        for (int i = 0; i < inst.blockCount(); i++) made.addTarget(start(inst.block(i)));
        return made;
    }

    private Value unreachable(Inst inst) {
        if (checks == null) return repeat(inst);
        checks.reached(inst);
        return b.retAnything();
    }

    private Value ret(Tagged result) {
        if (!copy.returnType().isVector()) return b.ret(result.offset());
        return b.ret(
                b.vector(
                        List.of(
                                result.offset(),
                                b.resize(result.tag(), memory.offsetType(), false))));
    }

    private Value call(Inst call) {
        Function callee = callees.get(call.callee());
        if (callee == null) return repeat(call);
        var arguments = new ArrayList<Value>();
        for (Param param : call.callee().params()) {
            Value argument = call.operand(param.index());
            arguments.add(param.type().isPointer() ? pointer(argument).offset() : plain(argument));
            if (param.type().isPointer() && memory.isMixed(pointsTo.of(param)))
                arguments.add(pointer(argument).tag());
        }
        return b.call(callee, arguments);
    }

    private void connect(Inst phi) {
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = Objects.requireNonNull(ends.get(phi.block(i)));
            if (!phi.type().isPointer()) {
                ((Inst) plain(phi)).add(plain(phi.operand(i)), source);
                continue;
            }
            Tagged input = pointer(phi.operand(i));
            ((Inst) pointer(phi).offset()).add(input.offset(), source);
            if (memory.isMixed(pointsTo.of(phi)))
                ((Inst) pointer(phi).tag()).add(input.tag(), source);
        }
    }

    /** Pointers into different regions are in the order of their tags. */
    private Value compare(Inst test) {
        Tagged x = pointer(test.operand(0));
        Tagged y = pointer(test.operand(1));
        Comparison relation = test.comparison();
        Value byOffset;
        if (relation.isEquality()) {
            byOffset = b.compare(relation, x.offset(), y.offset());
        } else {
            Value slack = tags.slack(memory.regions(pointsTo.of(test.operand(0))));
            byOffset = b.compare(relation, b.add(x.offset(), slack), b.add(y.offset(), slack));
        }
        if (memory.shareOneRegion(test.operand(0), test.operand(1))) return byOffset;
        return b.select(
                b.compare(Comparison.EQ, x.tag(), y.tag()),
                byOffset,
                b.compare(relation, x.tag(), y.tag()));
    }

    private Value addressSpace(Value pointer) {
        Value space = Constant.i32(AddressSpace.GLOBAL.number());
        for (Region region : memory.touchedBy(pointer)) {
            if (region.space == AddressSpace.GLOBAL) continue;
            Value matches = b.compare(Comparison.EQ, pointer(pointer).tag(), tags.of(region));
            space = b.select(matches, Constant.i32(region.space.number()), space);
        }
        return space;
    }

    private Value access(Inst inst) {
        Tagged place = pointer(inst.operand(0));
        Value[] operands = inst.operands();
        for (int i = 1; i < operands.length; i++) {
            operands[i] = operands[i].type().isPointer() ? pack(operands[i]) : plain(operands[i]);
        }
        Type type = inst.type().isPointer() ? shader.module().sizeType() : plainType(inst.type());
        if (checks == null) return accessUnless(Constant.FALSE, inst, place, type, operands);
        AccessChecks.Verdict verdict =
                checks.test(inst, place, inst.op() == Op.STORE ? operands[1].type() : type);
        Value whole = accessUnless(verdict.isBad(), inst, place, type, operands);
        if (verdict.isOutside() == Constant.FALSE) return whole;
        // A buffer may give nothing of a vector that straddles its end. Other memory is padded.
        boolean readsAgain =
                inst.alignment() > Lanes.bytes(type.element())
                        && memory.touchedBy(inst.operand(0)).stream()
                                .anyMatch(region -> !region.memory.hasOneElementType());
        return checks.tolerate(
                verdict,
                whole,
                i -> readsAgain ? element(inst, place, type.element(), i) : b.extract(whole, i));
    }

    private Value element(Inst load, Tagged start, Type type, int index) {
        Value offset = b.op(Op.ADD, start.offset(), (long) index * Lanes.bytes(type));
        return accessUnless(
                Constant.FALSE, load, new Tagged(start.tag(), offset), type, new Value[1]);
    }

    private Value accessUnless(Value isBad, Inst inst, Tagged place, Type type, Value[] operands) {
        var byMemory = new LinkedHashMap<Object, List<Region>>();
        boolean writesBuffer = false;
        for (Region region : memory.touchedBy(inst.operand(0))) {
            ShaderMemory.Kind kind = region.memory.kind();
            byMemory.computeIfAbsent(
                            kind == ShaderMemory.Kind.ADDRESSED ? kind : region.memory,
                            _ -> new ArrayList<>())
                    .add(region);
            writesBuffer |= inst.op() != Op.LOAD && !region.memory.hasOneElementType();
        }
        if (byMemory.isEmpty()) return Constant.undefined(type);
        List<List<Region>> choices = List.copyOf(byMemory.values());
        // Any other bad access is clamped, and harms nothing that outlives the launch.
        boolean isGuarded = writesBuffer && isBad != Constant.FALSE;
        if (choices.size() == 1 && !isGuarded)
            return access(inst, choices.getFirst(), place, type, operands);

        Block join = copy.addBlock();
        Inst result = type.isVoid() ? null : Builder.phi(join, type);
        if (isGuarded) {
            Block good = copy.addBlock();
            if (result != null) result.add(Constant.zero(type), b.block());
            b.branch(isBad, join, good);
            b.moveToEnd(good);
        }
        for (List<Region> regions : choices) {
            Block otherwise = join;
            if (regions != choices.getLast()) {
                Block then = copy.addBlock();
                otherwise = copy.addBlock();
                b.branch(isInAny(place, regions), then, otherwise);
                b.moveToEnd(then);
            }
            Value part = access(inst, regions, place, type, operands);
            if (result != null) result.add(part, b.block());
            b.jump(join);
            b.moveToEnd(otherwise);
        }
        return result != null ? result : Constant.undefined(type);
    }

    /**
     * The address of a pointer into any of these regions. It takes no branch, since lavapipe 26.2
     * makes a uniform load even in one that no lane takes.
     */
    private Value deviceAddress(Tagged pointer, List<Region> regions) {
        Value base = Constant.i64(0);
        for (Region region : regions) {
            if (region.base == null) continue;
            Value start = address(b, region.base, 0);
            base =
                    regions.size() == 1
                            ? start
                            : b.select(isInAny(pointer, List.of(region)), start, base);
        }
        return b.add(base, pointer.offset());
    }

    private Value isInAny(Tagged pointer, List<Region> regions) {
        Value found = Constant.FALSE;
        for (Region region : regions)
            found = b.or(found, b.compare(Comparison.EQ, pointer.tag(), tags.of(region)));
        return found;
    }

    private Value access(
            Inst inst, List<Region> regions, Tagged place, Type type, Value[] operands) {
        Region region = regions.getFirst();
        operands[0] =
                region.memory.kind() == ShaderMemory.Kind.ADDRESSED
                        ? deviceAddress(place, regions)
                        : b.resize(place.offset(), Type.I32, false);
        AtomicOp update = inst.op() == Op.ATOMIC_RMW ? inst.atomicOp() : AtomicOp.XCHG;
        // One element of a vector has only its own alignment.
        boolean isElement = inst.type().isVector() && !type.isVector();
        int alignment = isElement ? Lanes.bytes(type) : Math.max(1, inst.alignment());
        var access =
                new Intrinsic.ByteAccess(region.memory, inst.op(), update, alignment, inst.flags());
        return shader.call(b, access, type, operands);
    }
}
