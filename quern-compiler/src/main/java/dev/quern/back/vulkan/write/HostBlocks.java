package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvDecorationBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPushConstant;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassUniform;

import dev.quern.analysis.CallGraph;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.options.VulkanFeature;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One kernel's push constants and blocks of arguments. Each has a member for every word it reads.
 */
final class HostBlocks {
    /** Where a word is. */
    record Member(int variable, int storageClass, int index) {}

    private final Map<List<?>, Member> members = new HashMap<>();

    /** GLSL ES cannot give a member an offset, so the words between those read are members too. */
    private final boolean hasNoGaps;

    HostBlocks(Shader shader, EntryPoint entry, SpirvModule out, Variables variables) {
        hasNoGaps = shader.has(VulkanFeature.TRANSLATED);
        var pushed = new TreeMap<Integer, Intrinsic.Word>();
        var buffers = new LinkedHashMap<HostValue, TreeMap<Integer, Intrinsic.Word>>();
        for (Function fn : entry.functions()) {
            for (Inst call : CallGraph.calls(fn)) {
                if (!(shader.intrinsicOf(call) instanceof Intrinsic.Word word)) continue;
                HostValue value = word.value();
                int offset = value.offset() + word.index() * Integer.BYTES;
                if (value.place() == HostValue.Place.PUSH_CONSTANTS) pushed.put(offset, word);
                else buffers.computeIfAbsent(value, _ -> new TreeMap<>()).put(offset, word);
            }
        }
        if (!pushed.isEmpty()) {
            int variable = out.variable(SpvStorageClassPushConstant, block(out, pushed));
            out.name(variable, "push_constants");
            define(pushed, variable, SpvStorageClassPushConstant);
        }
        for (var buffer : buffers.entrySet()) {
            HostValue value = buffer.getKey();
            int storageClass =
                    value.place() == HostValue.Place.UNIFORM_BUFFER
                            ? SpvStorageClassUniform
                            : variables.storageClass(ShaderMemory.Kind.STORAGE_BUFFER);
            int block = block(out, buffer.getValue());
            define(
                    buffer.getValue(),
                    variables.bound(storageClass, block, value.descriptor()),
                    storageClass);
        }
    }

    private List<Integer> offsets(SortedMap<Integer, Intrinsic.Word> words) {
        if (!hasNoGaps) return List.copyOf(words.keySet());
        var all = new ArrayList<Integer>();
        for (int offset = 0; offset <= words.lastKey(); offset += Integer.BYTES) all.add(offset);
        return all;
    }

    private int block(SpirvModule out, SortedMap<Integer, Intrinsic.Word> words) {
        List<Integer> offsets = offsets(words);
        var types = new int[offsets.size()];
        Arrays.fill(types, out.intType(Integer.SIZE));
        int struct = out.distinctType(SpvOpTypeStruct, types);
        out.decorate(struct, SpvDecorationBlock);
        int member = 0;
        for (int offset : offsets)
            out.decorateMember(struct, member++, SpvDecorationOffset, offset);
        return struct;
    }

    private void define(SortedMap<Integer, Intrinsic.Word> words, int variable, int storageClass) {
        int index = 0;
        for (int offset : offsets(words)) {
            Intrinsic.Word word = words.get(offset);
            if (word != null) members.put(word.fields(), new Member(variable, storageClass, index));
            index++;
        }
    }

    Member member(Intrinsic.Word word) {
        return Objects.requireNonNull(members.get(word.fields()));
    }
}
