package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** Checks what is special about kernels, and describes each one's interface to the host. */
final class KernelChecker {
    /** The attributes collected from all declarations of a kernel. */
    private static final class Settings {
        final Set<String> spellings = new LinkedHashSet<>();
        List<Integer> groupSize = List.of();
        int subGroupSize;
    }

    private final Checker checker;
    private final Map<FunctionSymbol, Settings> settings = new HashMap<>();
    private final Map<String, Span> defined = new HashMap<>();
    private final Map<StructType, DataLayout> layouts = new HashMap<>();
    private final Set<StructType> passable = new HashSet<>();

    KernelChecker(Checker checker) {
        this.checker = checker;
    }

    void collectAttributes(FunctionSymbol function, List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            switch (attribute.name()) {
                case "reqd_work_group_size",
                        "work_group_size_hint",
                        "intel_reqd_sub_group_size",
                        "vec_type_hint" -> {
                    if (function.is(FunctionSymbol.Property.KERNEL)) {
                        collect(settingsOf(function), attribute);
                    } else {
                        checker.error(
                                attribute.span(),
                                "'" + attribute.name() + "' applies only to a kernel");
                    }
                }
                default -> {}
            }
        }
    }

    private Settings settingsOf(FunctionSymbol kernel) {
        return settings.computeIfAbsent(kernel, _ -> new Settings());
    }

    private void collect(Settings kernel, Attribute attribute) {
        String name = attribute.name();
        TypeName hint = attribute.type();
        if (hint != null) {
            kernel.spellings.add(name + "(" + checker.types.resolve(hint).type() + ")");
            return;
        }
        List<Integer> sizes = sizes(attribute, name.contains("work_group") ? 3 : 1);
        if (sizes.isEmpty()) return;
        var spelling = new StringJoiner(",", name + "(", ")");
        for (int size : sizes) spelling.add(Integer.toString(size));
        kernel.spellings.add(spelling.toString());
        if (name.equals("reqd_work_group_size")) kernel.groupSize = sizes;
        if (name.equals("intel_reqd_sub_group_size")) {
            kernel.subGroupSize = sizes.getFirst();
            if (!List.of(8, 16, 32).contains(kernel.subGroupSize))
                checker.error(attribute.span(), "a sub-group has 8, 16 or 32 work-items");
        }
    }

    /** An attribute's positive arguments; none after a report. */
    private List<Integer> sizes(Attribute attribute, int count) {
        String what = "an argument of '" + attribute.name() + "'";
        if (attribute.arguments().size() != count) {
            checker.error(
                    attribute.span(),
                    "'"
                            + attribute.name()
                            + "' takes "
                            + (count == 1 ? "one argument" : count + " arguments"));
            return List.of();
        }
        var sizes = new ArrayList<Integer>();
        for (Expression argument : attribute.arguments()) {
            Expr.Literal size = checker.expressions.integerConstant(argument, what);
            if (size == null) return List.of();
            if (size.integer() <= 0 || size.integer() > Integer.MAX_VALUE) {
                checker.error(argument.span(), what + " must be a positive int");
                return List.of();
            }
            sizes.add((int) size.integer());
        }
        return sizes;
    }

    /** Checks a kernel's definition, and gives it its {@link KernelInfo}. */
    void describe(FunctionSymbol kernel, List<Variable> variables, Declarator declarator) {
        Span span = declarator.span();
        CType result = kernel.type().result();
        if (!result.isVoid() && !result.isError()) checker.error(span, "a kernel must return void");
        if (kernel.is(FunctionSymbol.Property.STATIC))
            checker.error(span, "a kernel cannot be static");
        Span earlier = defined.putIfAbsent(kernel.linkName(), span);
        if (earlier != null && kernel.definition() == null)
            checker.conflict(
                    span, "there is already a kernel named '" + kernel.linkName() + "'", earlier);
        List<TypeName> written = Objects.requireNonNull(declarator.parameters()).list();
        var parameters = new ArrayList<Parameter>();
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            String fault = fault(variable.type().type(), written.get(i).specifiers());
            if (fault != null) checker.error(variable.span(), fault);
            parameters.add(
                    new Parameter(
                            variable.name(),
                            typeName(variable.type().type(), written.get(i)),
                            kind(variable.type())));
        }
        Settings chosen = settingsOf(kernel);
        kernel.setKernelInfo(
                new KernelInfo(
                        kernel.linkName(),
                        parameters,
                        chosen.groupSize,
                        chosen.subGroupSize,
                        String.join(" ", chosen.spellings)));
    }

    private @Nullable String fault(CType type, Specifiers specifiers) {
        if (type instanceof PointerType pointer) return pointerFault(pointer);
        if (type instanceof StructType struct) return memberFault(struct);
        if (type.isInteger() && checker.types.isHostDependent(specifiers)) {
            return "a kernel's parameter cannot be a size_t, ptrdiff_t, intptr_t or uintptr_t, whose size the host does not know";
        }
        return type == ScalarType.BOOL
                        || (type instanceof OpaqueType && !type.equals(OpaqueType.SAMPLER))
                ? "a kernel's parameter cannot have the type '" + type + "'"
                : null;
    }

    private @Nullable String pointerFault(PointerType pointer) {
        if (pointer.space() == AddressSpace.PRIVATE || pointer.space() == AddressSpace.GENERIC) {
            return "a kernel's pointer parameter must point to global, constant or local memory";
        }
        if (!(pointer.target() instanceof PointerType inner)) return null;
        return checker.dialect.version() < 200
                ? "a kernel's parameter cannot be a pointer to a pointer before OpenCL C 2.0"
                : pointerFault(inner);
    }

    private @Nullable String memberFault(StructType struct) {
        if (passable.contains(struct)) return null;
        String culprit = checker.tags.hostDependentMember(struct);
        for (StructType.Field field : struct.fields()) {
            CType type = field.type().type().innermost();
            String inner = type instanceof StructType nested ? memberFault(nested) : null;
            if (inner != null) return inner;
            if (type == ScalarType.BOOL
                    || (type instanceof PointerType pointer
                            && (checker.dialect.version() < 200
                                    || pointerFault(pointer) != null))) {
                culprit = field.name();
            }
        }
        if (culprit == null) passable.add(struct);
        return culprit == null
                ? null
                : "'%s' cannot be passed to a kernel, because of the type of its member '%s'"
                        .formatted(struct, culprit);
    }

    private static String typeName(CType type, TypeName written) {
        if (type instanceof ImageType image) return image.shape().keyword();
        if (type instanceof PipeType pipe) return "pipe " + pipe.packet();
        int pointers = written.declarator().derivations().size();
        if (written.specifiers().type() instanceof TypeSpecifier.Named named)
            return named.name().text() + "*".repeat(pointers);
        return type instanceof PointerType pointer
                ? typeName(pointer.target(), written) + "*"
                : type.toString();
    }

    private Parameter.Kind kind(QualType declared) {
        CType type = declared.type();
        if (type instanceof PointerType pointer) {
            QualType pointee = pointer.pointee();
            boolean readOnly = pointee.isConst() || pointer.space() == AddressSpace.CONSTANT;
            return new Parameter.Pointer(
                    pointer.space(),
                    layout(pointer.target()),
                    readOnly,
                    declared.isRestrict(),
                    pointee.isVolatile());
        }
        if (type instanceof ImageType image) {
            return new Parameter.Image(image.shape(), image.access());
        }
        if (type instanceof PipeType pipe) {
            return new Parameter.Pipe(pipe.access(), layout(pipe.packet()));
        }
        return type.equals(OpaqueType.SAMPLER)
                ? new Parameter.Sampler()
                : new Parameter.ByValue(layout(type));
    }

    private DataLayout layout(CType type) {
        ScalarType scalar = type.withoutAtomic().scalar();
        if (scalar != null)
            return new DataLayout.Numeric(
                    dev.quern.abi.ScalarType.valueOf(scalar.name()), type.lanes());
        if (type instanceof ArrayType array)
            return new DataLayout.Array(layout(array.element()), Math.max(0, array.length()));
        if (!(type instanceof StructType struct) || !struct.isComplete())
            return new DataLayout.Opaque(Math.max(1, checker.model.sizeOf(type)));
        DataLayout layout = layouts.get(struct);
        if (layout == null) {
            var fields = new ArrayList<DataLayout.Field>();
            for (StructType.Field field : struct.fields())
                fields.add(
                        new DataLayout.Field(
                                field.name(), field.offset(), layout(field.type().type())));
            layout = new DataLayout.Struct(struct.name(), struct.isUnion(), fields, struct.size());
            layouts.put(struct, layout);
        }
        return layout;
    }
}
