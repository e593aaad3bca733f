package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the descriptors that a module may write through. Decorations do not tell: a buffer that is
 * only read is not {@code NonWritable} if it may be the same as one that is written.
 */
final class WrittenSlots {
    private static final int HEADER_WORDS = 5;

    // SPIR-V's numbers.
    private static final int VARIABLE = 59;
    private static final int LOAD = 61;
    private static final int STORE = 62;
    private static final int ACCESS_CHAIN = 65;
    private static final int DECORATE = 71;
    private static final int ATOMIC_LOAD = 227;
    private static final int ATOMIC_STORE = 228;
    private static final int ATOMIC_XOR = 242;
    private static final int BINDING = 33;
    private static final int DESCRIPTOR_SET = 34;

    private final Map<Integer, Integer> sets = new HashMap<>();
    private final Map<Integer, Integer> bindings = new HashMap<>();

    /** The variable that each pointer into a descriptor leads to. */
    private final Map<Integer, Integer> variables = new HashMap<>();

    /** The pointers that are not known to be only read. */
    private final Set<Integer> unread = new HashSet<>();

    private final Set<Integer> written = new HashSet<>();

    private WrittenSlots() {}

    /** For each slot, whether the module may write through it. */
    static boolean[] of(byte[] spirv, List<Slot> slots) {
        var scan = new WrittenSlots();
        IntBuffer words = ByteBuffer.wrap(spirv).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        for (int at = HEADER_WORDS; at < words.limit(); at += words.get(at) >>> 16)
            scan.visit(words, at);
        scan.written.addAll(scan.unread);

        var buffers = new HashSet<Slot>();
        for (int pointer : scan.written) {
            Integer variable = scan.variables.get(pointer);
            if (variable == null) continue;
            buffers.add(
                    new Slot(
                            scan.sets.getOrDefault(variable, 0),
                            Objects.requireNonNull(scan.bindings.get(variable)),
                            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER));
        }
        var found = new boolean[slots.size()];
        for (int i = 0; i < found.length; i++) {
            int type = slots.get(i).type();
            found[i] =
                    type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                            || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                            || buffers.contains(slots.get(i));
        }
        return found;
    }

    private void visit(IntBuffer words, int at) {
        int opcode = words.get(at) & 0xffff;
        switch (opcode) {
            case DECORATE -> {
                if (words.get(at + 2) == DESCRIPTOR_SET)
                    sets.put(words.get(at + 1), words.get(at + 3));
                if (words.get(at + 2) == BINDING)
                    bindings.put(words.get(at + 1), words.get(at + 3));
            }
            case VARIABLE -> {
                int id = words.get(at + 2);
                if (bindings.containsKey(id)) variables.put(id, id);
            }
            case ACCESS_CHAIN -> {
                Integer variable = variables.get(words.get(at + 3));
                if (variable == null) return;
                variables.put(words.get(at + 2), variable);
                unread.add(words.get(at + 2));
            }
            case LOAD, ATOMIC_LOAD -> unread.remove(words.get(at + 3));
            case STORE, ATOMIC_STORE -> written.add(words.get(at + 1));
            default -> {
                if (opcode > ATOMIC_STORE && opcode <= ATOMIC_XOR) written.add(words.get(at + 3));
            }
        }
    }
}
