package dev.quern.front.c.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.InnerArray;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lowers variables and places: their storage, initialisation, loads and stores. */
final class MemoryLowering {
    /** A constant initialiser with more values than this is copied from a table. */
    private static final int MAX_STORED_CONSTANTS = 64;

    /** A place whose address has been computed: an object, or some lanes of one. */
    record Reference(StoredObject object, List<Integer> lanes, @Nullable Value laneIndex) {}

    private final FunctionLowering function;
    private final Builder builder;
    private final DataModel model;

    /** The address of each private variable that needs memory, and the value of each other. */
    private final Map<Variable, Value> bindings = new HashMap<>();

    MemoryLowering(FunctionLowering function, Builder builder, DataModel model) {
        this.function = function;
        this.builder = builder;
        this.model = model;
    }

    void bindParameter(Variable variable, Param parameter) {
        if (!variable.name().isEmpty()) parameter.setName(variable.name());
        if (variable.type().type().isAggregate() || !variable.needsMemory()) {
            bindings.put(variable, parameter);
        } else {
            store(object(new Place.Named(variable, variable.span())), parameter);
        }
    }

    StoredObject privateObject(Value address, CType type) {
        return new StoredObject(address, type, model.alignOf(type), false);
    }

    StoredObject temporary(CType type) {
        return privateObject(builder.alloca(model.sizeOf(type), model.alignOf(type)), type);
    }

    private static boolean isTable(Variable variable) {
        return variable.data() != null && !variable.mayChange();
    }

    private Value addressOf(Variable variable, Span use) {
        if (variable.space() != AddressSpace.PRIVATE || isTable(variable))
            return function.program.global(variable, use);
        Value address = bindings.get(variable);
        if (address != null) return address;
        function.locate(variable.span());
        Inst slot = builder.alloca(model.sizeOf(variable.type().type()), variable.alignment(model));
        slot.setName(variable.name());
        bindings.put(variable, slot);
        return slot;
    }

    /** Computes the address of a place that is accessed, and is not a vector's components. */
    StoredObject object(Place place) {
        return object(place, true);
    }

    /** Computes an address that may be past the end of its array. */
    Value pointerTo(Place place) {
        return object(place, false).address();
    }

    private StoredObject object(Place place, boolean isAccessed) {
        Value address;
        if (place instanceof Place.Named named) {
            address = addressOf(named.variable(), place.span());
        } else if (place instanceof Place.Pointee pointee) {
            address = function.expressions.value(pointee.pointer());
        } else if (place instanceof Place.Part part) {
            address = addressOf(part, isAccessed);
        } else {
            var temporary = (Place.Temporary) place;
            address = addressOf(temporary.variable(), place.span());
            fill(temporary.variable(), temporary.initializer());
        }
        QualType type = place.qualType();
        // A typedef's raised alignment does not hold for the elements reached by pointer
        // arithmetic.
        return new StoredObject(
                address,
                type.type(),
                Math.min(model.alignOf(type), model.alignOf(type.type())),
                type.isVolatile());
    }

    private Value addressOf(Place.Part part, boolean isAccessed) {
        Value base = object(part.base(), isAccessed).address();
        Value offset = function.expressions.value(part.offset());
        function.locate(part.span());
        if (Constant.matches(offset, 0)) return base;
        Inst address = builder.ptrAdd(base, offset);
        InnerArray array = isAccessed ? innerArray(part.base()) : null;
        if (array != null) address.setInnerArray(array);
        return address;
    }

    /** The bounds of a row or a member that is an array, or null if they are not to be checked. */
    private @Nullable InnerArray innerArray(Place place) {
        if (place instanceof Place.Named || !(place.type() instanceof ArrayType array)) return null;
        // Before C99, a member of one element was the way to end a struct with any number of them.
        boolean isOpenEnded = array.length() < (place.root() == null ? 2 : 1);
        long stride = model.sizeOf(array.element());
        return isOpenEnded || stride == 0 ? null : new InnerArray(array.length(), stride);
    }

    Reference reference(Place place) {
        if (place instanceof Place.Lanes lanes)
            return new Reference(object(lanes.base()), lanes.lanes(), null);
        if (place instanceof Place.Lane lane) {
            StoredObject vector = object(lane.base());
            Value index = function.expressions.value(lane.index());
            function.locate(lane.span());
            return new Reference(vector, List.of(), builder.laneOf(index, vector.type().lanes()));
        }
        return new Reference(object(place), List.of(), null);
    }

    Value load(Place place) {
        if (place instanceof Place.Named named
                && named.variable().space() == AddressSpace.PRIVATE
                && !named.variable().needsMemory()) {
            return Objects.requireNonNull(bindings.get(named.variable()));
        }
        Reference reference = reference(place);
        function.locate(place.span());
        return load(reference);
    }

    Value load(Reference reference) {
        StoredObject object = reference.object();
        List<Integer> lanes = reference.lanes();
        Value index = reference.laneIndex();
        if (index != null)
            return isShared(object)
                    ? load(lane(object, index))
                    : builder.extract(load(object), index);
        if (lanes.isEmpty()) return load(object);
        if (lanes.size() == 1 && lanes.getFirst() >= 0 && isShared(object))
            return load(lane(object, Constant.i32(lanes.getFirst())));
        return function.expressions.swizzle(load(object), null, lanes);
    }

    /**
     * Other work-items may be writing the other lanes of a shared vector, so those are left alone.
     */
    void store(Reference reference, Value value) {
        StoredObject object = reference.object();
        List<Integer> lanes = reference.lanes();
        Value index = reference.laneIndex();
        if (index != null && isShared(object)) {
            store(lane(object, index), value);
        } else if (index != null) {
            store(object, builder.op(Op.INSERT, load(object), value, index));
        } else if (lanes.isEmpty()) {
            store(object, value);
        } else if (isShared(object)) {
            for (int i = 0; i < lanes.size(); i++) {
                if (lanes.get(i) >= 0)
                    store(lane(object, Constant.i32(lanes.get(i))), builder.lane(value, i));
            }
        } else {
            Value vector = load(object);
            for (int i = 0; i < lanes.size(); i++) {
                if (lanes.get(i) >= 0)
                    vector = builder.insert(vector, builder.lane(value, i), lanes.get(i));
            }
            store(object, vector);
        }
    }

    private static boolean isShared(StoredObject object) {
        return object.space() != AddressSpace.PRIVATE;
    }

    private StoredObject lane(StoredObject vector, Value index) {
        ScalarType element = ((VectorType) vector.type()).element();
        if (index instanceof Constant.Scalar lane)
            return part(vector, lane.signed() * element.bytes(), element);
        Value offset =
                builder.op(
                        Op.MUL,
                        builder.resize(index, builder.function().module().sizeType(), true),
                        element.bytes());
        return new StoredObject(
                builder.ptrAdd(vector.address(), offset),
                element,
                Math.min(vector.alignment(), element.bytes()),
                vector.isVolatile());
    }

    private StoredObject part(StoredObject whole, long offset, CType type) {
        int alignment = (int) Long.lowestOneBit(offset | whole.alignment() | model.alignOf(type));
        return new StoredObject(
                builder.ptrAdd(whole.address(), offset), type, alignment, whole.isVolatile());
    }

    private Value load(StoredObject object) {
        boolean isBool = object.type() == ScalarType.BOOL;
        Inst load =
                builder.load(
                        isBool ? Type.I8 : IrTypes.of(object.type()),
                        object.address(),
                        object.alignment());
        if (object.isVolatile()) load.setFlags(Flags.VOLATILE);
        return isBool ? builder.compare(Comparison.NE, load, 0) : load;
    }

    private void store(StoredObject object, Value value) {
        Value stored =
                object.type() == ScalarType.BOOL ? builder.cast(Op.ZEXT, value, Type.I8) : value;
        Inst store = builder.store(object.address(), stored, object.alignment());
        if (object.isVolatile()) store.setFlags(Flags.VOLATILE);
    }

    void copy(StoredObject to, StoredObject from) {
        long size = model.sizeOf(to.type());
        if (size == 0) return;
        Inst copy =
                builder.memcpy(
                        to.address(),
                        from.address(),
                        size,
                        Math.min(to.alignment(), from.alignment()));
        if (to.isVolatile() || from.isVolatile()) copy.setFlags(Flags.VOLATILE);
    }

    /** Evaluates an expression of any type into an object. */
    void storeValue(StoredObject object, Expr expression) {
        if (expression.type().isAggregate()) {
            StoredObject source = function.expressions.aggregate(expression);
            function.locate(expression.span());
            copy(object, source);
        } else {
            Value value = function.expressions.value(expression);
            function.locate(expression.span());
            store(object, value);
        }
    }

    void initialize(Variable variable, Initializer initializer) {
        if (variable.needsMemory()) {
            if (!isTable(variable)) fill(variable, initializer);
            return;
        }
        Value value =
                function.expressions.value(
                        Objects.requireNonNull(initializer.entries().getFirst().value()));
        if (value instanceof Inst inst && inst.name() == null) inst.setName(variable.name());
        bindings.put(variable, value);
    }

    private void fill(Variable variable, Initializer initializer) {
        CType type = variable.type().type();
        var object =
                new StoredObject(
                        addressOf(variable, variable.span()),
                        type,
                        variable.alignment(model),
                        variable.type().isVolatile());
        function.locate(variable.span());
        if (variable.data() != null && initializer.entries().size() > MAX_STORED_CONSTANTS) {
            copy(
                    object,
                    new StoredObject(
                            function.program.global(variable, variable.span()),
                            type,
                            object.alignment(),
                            false));
            return;
        }
        if (!covers(initializer, model.sizeOf(type))) clear(object, model.sizeOf(type));
        for (Initializer.Entry entry : initializer.entries()) {
            Expr value = entry.value();
            if (value == null) {
                clear(part(object, entry.offset(), ScalarType.CHAR), entry.size());
            } else {
                storeValue(part(object, entry.offset(), value.type()), value);
            }
        }
    }

    private static boolean covers(Initializer initializer, long size) {
        long covered = 0;
        for (Initializer.Entry entry : initializer.entries()) {
            if (entry.offset() <= covered)
                covered = Math.max(covered, entry.offset() + entry.size());
        }
        return covered >= size;
    }

    void setBytes(Place target, Expr value) {
        StoredObject object = object(target);
        Value pattern = function.expressions.value(value);
        function.locate(target.span());
        long size = model.sizeOf(object.type());
        if (size > 0) builder.memset(object.address(), pattern, size, object.alignment());
    }

    private void clear(StoredObject start, long size) {
        if (size > 0)
            builder.memset(start.address(), Constant.zero(Type.I8), size, start.alignment());
    }
}
