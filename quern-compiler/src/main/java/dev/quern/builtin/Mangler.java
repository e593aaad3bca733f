package dev.quern.builtin;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.builtin.type.VectorType;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Itanium names of overloaded functions, as clang writes them for SPIR targets. */
@SuppressWarnings("IfChainToSwitch") // A pattern switch is slow to link on a cold JVM.
public final class Mangler {
    private static final String PREFIX = "_Z";

    private final StringBuilder out = new StringBuilder(PREFIX);

    /** The substitution candidates: the types and qualified pointees written so far. */
    private final List<Object> written = new ArrayList<>();

    private Mangler() {}

    public static String mangle(String name, List<CType> parameters) {
        var mangler = new Mangler();
        mangler.identifier(name);
        if (parameters.isEmpty()) mangler.out.append('v');
        for (CType parameter : parameters) mangler.type(parameter);
        return mangler.out.toString();
    }

    /** The function name inside a symbol; the symbol itself if it is not mangled. */
    public static String baseName(String symbol) {
        if (!symbol.startsWith(PREFIX)) return symbol;
        int start = PREFIX.length();
        int length = 0;
        while (start < symbol.length() && Character.isDigit(symbol.charAt(start))) {
            length = 10 * length + symbol.charAt(start++) - '0';
            if (start + length > symbol.length()) return symbol;
        }
        return length == 0 ? symbol : symbol.substring(start, start + length);
    }

    private void identifier(String name) {
        out.append(name.length()).append(name);
    }

    private void type(CType type) {
        if (type instanceof ScalarType scalar) {
            out.append(code(scalar));
        } else if (type.isVoid() || type.isError()) {
            out.append('v');
        } else if (!substitute(type)) {
            compound(type);
            written.add(type);
        }
    }

    private void compound(CType type) {
        if (type instanceof VectorType vector) {
            out.append("Dv").append(vector.lanes()).append('_').append(code(vector.element()));
        } else if (type instanceof PointerType pointer) {
            out.append('P');
            pointee(pointer.pointee());
        } else if (type instanceof AtomicType atomic) {
            out.append("U7_Atomic").append(code(atomic.value()));
        } else if (type instanceof ArrayType array) {
            out.append('A').append(array.isComplete() ? array.length() : "").append('_');
            type(array.element());
        } else {
            identifier(nameOf(type));
        }
    }

    private void pointee(QualType pointee) {
        AddressSpace space = pointee.spaceOrPrivate();
        if (substitute(pointee)) return;
        if (space != AddressSpace.PRIVATE) out.append("U3AS").append(space.number());
        if (pointee.isRestrict()) out.append('r');
        if (pointee.isVolatile()) out.append('V');
        if (pointee.isConst()) out.append('K');
        type(pointee.type());
        // The private space is not mangled, but still is a substitution candidate.
        written.add(pointee);
    }

    private boolean substitute(Object entry) {
        int index = written.indexOf(entry);
        if (index < 0) return false;
        out.append('S');
        if (index > 0) out.append(Integer.toString(index - 1, 36).toUpperCase(Locale.ROOT));
        out.append('_');
        return true;
    }

    private static String nameOf(CType type) {
        if (type instanceof ImageType image) {
            return symbolOf(image.shape().keyword()) + code(image.access());
        } else if (type instanceof PipeType) {
            return "ocl_pipe";
        } else if (type.equals(OpaqueType.RESERVATION)) {
            return "ocl_reserveid";
        } else if (type instanceof OpaqueType opaque) {
            if (opaque.name().startsWith("intel_")) return "ocl_" + opaque.name();
            return symbolOf(opaque.name());
        } else if (type instanceof EnumType enumeration) {
            return enumeration.name();
        } else if (type instanceof StructType struct) {
            return struct.name();
        }
        throw new IllegalArgumentException("not a parameter type: " + type);
    }

    private static String symbolOf(String typeName) {
        return "ocl_" + typeName.substring(0, typeName.length() - "_t".length());
    }

    static String code(Access access) {
        return switch (access) {
            case READ_ONLY -> "_ro";
            case WRITE_ONLY -> "_wo";
            case READ_WRITE -> "_rw";
        };
    }

    static String code(ScalarType scalar) {
        return switch (scalar) {
            case BOOL -> "b";
            case CHAR -> "c";
            case UCHAR -> "h";
            case SHORT -> "s";
            case USHORT -> "t";
            case INT -> "i";
            case UINT -> "j";
            case LONG -> "l";
            case ULONG -> "m";
            case HALF -> "Dh";
            case FLOAT -> "f";
            case DOUBLE -> "d";
        };
    }
}
