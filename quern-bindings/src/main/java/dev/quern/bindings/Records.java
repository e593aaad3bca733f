package dev.quern.bindings;

import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;

import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.runtime.Layout;
import dev.quern.runtime.TypedKernels;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a record for each struct, union and vector in the kernels' parameters. Each states the
 * offsets that the compiler chose, so attributes need no translation.
 */
final class Records {
    /** Java allows 255, of which the receiver, a range, a queue and method handles take some. */
    static final int MAX_SLOTS = 248;

    /** A component cannot have the name of a method of Object, or hide a class that is called. */
    private static final List<String> NOT_COMPONENTS =
            List.of(
                    "clone",
                    "finalize",
                    "getClass",
                    "hashCode",
                    "notify",
                    "notifyAll",
                    "toString",
                    "wait",
                    "componentValues",
                    "Arrays",
                    "java");

    private final ClassName outer;
    private final Names names;
    private final IdentityHashMap<DataLayout, String> typedefs = new IdentityHashMap<>();
    private final IdentityHashMap<DataLayout, ClassName> structs = new IdentityHashMap<>();
    private final Map<DataLayout, ClassName> vectors = new HashMap<>();
    private final List<TypeSpec> types = new ArrayList<>();

    Records(ClassName outer, List<KernelInfo> kernels) {
        this.outer = outer;
        names = Names.ofTypes(List.of(outer.simpleName()));
        List<Parameter> parameters =
                kernels.stream().flatMap(kernel -> kernel.parameters().stream()).toList();
        for (Parameter parameter : parameters) {
            // A typedef of a pointer has no star, and is not the struct's name.
            String typedef = parameter.kind() instanceof Parameter.Pointer ? "[^ *]+\\*" : "[^ *]+";
            if (dataOf(parameter) instanceof DataLayout.Struct struct
                    && parameter.typeName().matches(typedef))
                typedefs.putIfAbsent(struct, parameter.typeName().replace("*", ""));
        }
        for (Parameter parameter : parameters) {
            DataLayout layout = dataOf(parameter);
            while (layout instanceof DataLayout.Array array) layout = array.element();
            if (layout instanceof DataLayout.Struct) typeOf(layout, parameter.name());
        }
    }

    private static @Nullable DataLayout dataOf(Parameter parameter) {
        return switch (parameter.kind()) {
            case Parameter.ByValue value -> value.layout();
            case Parameter.Pointer pointer -> pointer.element();
            case Parameter.Pipe pipe -> pipe.packet();
            case Parameter.Image _, Parameter.Sampler _ -> null;
        };
    }

    List<TypeSpec> types() {
        return types;
    }

    /** Whether no record can stand for it, so that it is passed as bytes. */
    static boolean isRaw(DataLayout layout) {
        if (!(layout instanceof DataLayout.Struct struct))
            return layout instanceof DataLayout.Opaque;
        int slots = 0;
        for (DataLayout.Field field : fieldsOf(struct))
            slots += field.layout().size() == Long.BYTES ? 2 : 1;
        return slots == 0 || slots > MAX_SLOTS || struct.size() > 1 << 30;
    }

    static int slots(List<TypeName> types) {
        return types.stream()
                .mapToInt(t -> t.equals(TypeName.LONG) || t.equals(TypeName.DOUBLE) ? 2 : 1)
                .sum();
    }

    private static List<DataLayout.Field> fieldsOf(DataLayout.Struct struct) {
        return struct.fields().stream().filter(field -> field.layout().size() > 0).toList();
    }

    static TypeName nullable(TypeName type) {
        return type.annotated(AnnotationSpec.builder(Nullable.class).build());
    }

    static TypeName primitive(ScalarType scalar) {
        return switch (scalar) {
            case BOOL -> TypeName.BOOLEAN;
            case CHAR, UCHAR -> TypeName.BYTE;
            case SHORT, USHORT -> TypeName.SHORT;
            case INT, UINT -> TypeName.INT;
            case LONG, ULONG -> TypeName.LONG;
            case HALF, FLOAT -> TypeName.FLOAT;
            case DOUBLE -> TypeName.DOUBLE;
        };
    }

    /** The type of a value. A struct with no name of its own is named after {@code place}. */
    TypeName typeOf(DataLayout layout, String place) {
        return switch (layout) {
            case DataLayout.Numeric one when one.lanes() == 1 -> primitive(one.scalar());
            case DataLayout.Numeric vector -> vectorOf(vector);
            case DataLayout.Array array -> ArrayTypeName.of(typeOf(array.element(), place));
            case DataLayout.Struct struct when !isRaw(struct) -> structOf(struct, place);
            case DataLayout.Opaque(long size) when size == Long.BYTES -> TypeName.LONG;
            case DataLayout.Struct _, DataLayout.Opaque _ -> ArrayTypeName.of(TypeName.BYTE);
        };
    }

    private ClassName vectorOf(DataLayout.Numeric vector) {
        ClassName known = vectors.get(vector);
        if (known != null) return known;
        var lane = new DataLayout.Numeric(vector.scalar(), 1);
        var fields = new ArrayList<DataLayout.Field>();
        for (int i = 0; i < vector.lanes(); i++) {
            String name =
                    vector.lanes() <= 4 ? "xyzw".substring(i, i + 1) : "s" + Integer.toHexString(i);
            fields.add(new DataLayout.Field(name, i * lane.size(), lane));
        }
        String name = vector.scalar().keyword() + vector.lanes();
        ClassName type = structOf(new DataLayout.Struct(name, false, fields, vector.size()), "");
        vectors.put(vector, type);
        return type;
    }

    private ClassName structOf(DataLayout.Struct struct, String place) {
        ClassName known = structs.get(struct);
        if (known != null) return known;
        String spelling = typedefs.getOrDefault(struct, struct.name());
        String wanted = spelling.isEmpty() ? place : spelling.replaceFirst("(?<=.)_t$", "");
        ClassName name = outer.nestedClass(names.claim(wanted));
        structs.put(struct, name);
        types.add(record(struct, name, spelling));
        return name;
    }

    private TypeSpec record(DataLayout.Struct struct, ClassName name, String spelling) {
        var layout = AnnotationSpec.builder(Layout.class).addMember("size", "$L", struct.size());
        if (struct.isUnion()) layout.addMember("union", "true");
        TypeSpec.Builder record =
                TypeSpec.recordBuilder(name)
                        .addJavadoc("$L\n\n", summary(struct, spelling))
                        .addModifiers(PUBLIC)
                        .addAnnotation(layout.build())
                        // So a named module need not open its package for Quern to read the record.
                        .addStaticBlock(
                                CodeBlock.of(
                                        "$T.class.getModule().addOpens($S, $T.class.getModule());\n",
                                        outer,
                                        outer.packageName(),
                                        TypedKernels.class));
        var members = Names.ofMembers(NOT_COMPONENTS);
        var components = new ArrayList<ParameterSpec>();
        for (DataLayout.Field field : fieldsOf(struct)) {
            String own = members.claim(field.name().isEmpty() ? "anonymous" : field.name());
            TypeName type = typeOf(field.layout(), name.simpleName() + Names.capitalized(own));
            components.add(
                    ParameterSpec.builder(struct.isUnion() ? nullable(type.box()) : type, own)
                            .addAnnotation(placeOf(field))
                            .build());
            record.addJavadoc("@param $N at offset $L\n", own, field.offset());
        }
        record.recordConstructor(MethodSpec.constructorBuilder().addParameters(components).build());
        if (struct.isUnion()) record.addMethods(factories(name, components));
        if (components.stream().anyMatch(component -> component.type() instanceof ArrayTypeName))
            record.addMethods(byContents(name, components));
        return record.build();
    }

    private static String summary(DataLayout.Struct struct, String spelling) {
        String kind = struct.isUnion() ? "union" : "struct";
        String what = spelling.isEmpty() ? "An unnamed " + kind : Names.inJavadoc(spelling);
        return struct.isUnion()
                ? what + ". The members that are not null are written, and all are read."
                : what + ".";
    }

    private static AnnotationSpec placeOf(DataLayout.Field field) {
        var place = AnnotationSpec.builder(Layout.class).addMember("offset", "$L", field.offset());
        DataLayout element = field.layout();
        for (; element instanceof DataLayout.Array array; element = array.element())
            place.addMember("length", "$L", array.length());
        boolean isPointer = element instanceof DataLayout.Opaque && element.size() == Long.BYTES;
        if (isRaw(element) && !isPointer) place.addMember("length", "$L", element.size());
        if (element.equals(new DataLayout.Numeric(ScalarType.HALF, 1)))
            place.addMember("half", "true");
        return place.build();
    }

    /** A union is made from one member. */
    private static List<MethodSpec> factories(ClassName union, List<ParameterSpec> members) {
        var names = Names.ofMembers(members.stream().map(ParameterSpec::name).toList());
        var factories = new ArrayList<MethodSpec>();
        for (ParameterSpec member : members) {
            TypeName type = member.type().withoutAnnotations();
            List<String> values =
                    members.stream().map(m -> m == member ? "value" : "null").toList();
            factories.add(
                    MethodSpec.methodBuilder(names.claim("of_" + member.name()))
                            .addJavadoc("Sets one member.\n\n@param value for $N\n", member)
                            .addJavadoc("@return the union\n")
                            .addModifiers(PUBLIC, STATIC)
                            .returns(union)
                            .addParameter(type.isBoxedPrimitive() ? type.unbox() : type, "value")
                            .addStatement("return new $T($L)", union, String.join(", ", values))
                            .build());
        }
        return factories;
    }

    /** A record would compare and print its arrays by identity. */
    private static List<MethodSpec> byContents(ClassName record, List<ParameterSpec> components) {
        String values = String.join(", ", components.stream().map(ParameterSpec::name).toList());
        return List.of(
                MethodSpec.methodBuilder("componentValues")
                        .addModifiers(PRIVATE)
                        .returns(ArrayTypeName.of(nullable(ClassName.OBJECT)))
                        .addStatement("return new $T[] {$L}", Object.class, values)
                        .build(),
                overriding("equals", TypeName.BOOLEAN)
                        .addParameter(nullable(ClassName.OBJECT), "other")
                        .addStatement(
                                "return other instanceof $T that && $T.deepEquals(componentValues(), that.componentValues())",
                                record,
                                Arrays.class)
                        .build(),
                overriding("hashCode", TypeName.INT)
                        .addStatement("return $T.deepHashCode(componentValues())", Arrays.class)
                        .build(),
                overriding("toString", ClassName.get(String.class))
                        .addStatement(
                                "return $S + $T.deepToString(componentValues())",
                                record.simpleName(),
                                Arrays.class)
                        .build());
    }

    private static MethodSpec.Builder overriding(String method, TypeName result) {
        return MethodSpec.methodBuilder(method)
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(result);
    }
}
