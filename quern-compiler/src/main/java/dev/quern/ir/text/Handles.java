package dev.quern.ir.text;

import dev.quern.abi.Access;
import dev.quern.abi.ImageShape;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;

import org.jspecify.annotations.Nullable;

/** How LLVM spells the IR's handles. */
public final class Handles {
    /** Starts the name of a function that gives a handle's bits as a pointer or an integer. */
    public static final String BITS_OF = "quern.handle_bits";

    private static final String FOREIGN = "addrspace(";
    private static final String AVC = "opencl.intel_sub_group_avc";
    private static final String LLVM_AVC = "spirv.Avc";
    private static final String VENDOR = "INTEL";

    private Handles() {}

    /** A pointer into an address space that SPIR lacks, with which IGC names a resource. */
    public static Type.Handle foreignPointer(int space) {
        return new Type.Handle(FOREIGN + space + ")");
    }

    static boolean isForeignPointer(Type type) {
        return type instanceof Type.Handle handle && handle.name().startsWith(FOREIGN);
    }

    /** The handle for a target type, or null if there is none. */
    static @Nullable Type of(LlvmType.Target target) {
        String name = target.name();
        if (!target.parameters().isEmpty()) return withParameters(target.toString());
        if (name.startsWith(FOREIGN)) return null;
        if (!name.startsWith(LLVM_AVC) || !name.endsWith(VENDOR)) return new Type.Handle(name);
        var words = new StringBuilder(AVC);
        for (char c :
                name.substring(LLVM_AVC.length(), name.length() - VENDOR.length()).toCharArray()) {
            words.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
        }
        return new Type.Handle(words.append("_t").toString());
    }

    private static @Nullable Type withParameters(String spelling) {
        for (Access access : Access.values()) {
            var pipe = new Type.Pipe(access);
            if (access != Access.READ_WRITE && pipe.toString().equals(spelling)) return pipe;
            for (ImageShape shape : ImageShape.values()) {
                var image = new Type.Image(shape, access);
                if (image.toString().equals(spelling)) return image;
            }
        }
        return null;
    }

    static String spelling(Type.Handle handle) {
        String name = handle.name();
        if (isForeignPointer(handle)) return "ptr " + name;
        if (name.startsWith(AVC + "_") && name.endsWith("_t")) {
            var camel = new StringBuilder(LLVM_AVC);
            for (int i = AVC.length() + 1; i < name.length() - "_t".length(); i++) {
                char c = name.charAt(i);
                if (c != '_')
                    camel.append(name.charAt(i - 1) == '_' ? Character.toUpperCase(c) : c);
            }
            name = camel + VENDOR;
        }
        return "target(" + Syntax.quote(name) + ")";
    }
}
