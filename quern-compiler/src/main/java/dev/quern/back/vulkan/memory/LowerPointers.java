package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.Cfg;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Replaces each kernel's own functions by ones that have no pointers. Kernels lose their
 * parameters.
 *
 * @param variables the result of {@link #programVariables} from before the module was optimised
 */
public record LowerPointers(Shader shader, List<Global> variables) implements Pass {

    /**
     * What the buffer of program-scope variables holds: if there is one in global memory, all of
     * those and all constants. So modules made from different kernels of a program agree on it.
     */
    public static List<Global> programVariables(Module module) {
        List<Global> globals = module.globals();
        globals.removeIf(global -> global.space() == AddressSpace.LOCAL);
        for (Global global : globals) {
            if (global.space() != AddressSpace.CONSTANT) return globals;
        }
        return List.of();
    }

    @Override
    public boolean run(Module module) {
        var data = new ProgramData(shader, variables);

        var analyses = new ArrayDeque<PointsTo>();
        for (EntryPoint entry : shader.entryPoints()) {
            for (Function fn : entry.functions()) Cfg.removeUnreachable(fn);
            analyses.add(new PointsTo(entry, data.stored()));
            data.survey(analyses.getLast());
        }
        data.layOut();
        for (EntryPoint entry : shader.entryPoints()) {
            var memory = new KernelMemory(shader, entry, analyses.remove(), data);
            var lowered = new LinkedHashMap<Function, Function>();
            for (Function fn : entry.functions()) {
                module.remove(fn);
                lowered.put(fn, new PointerRewrite(shader, entry, memory, lowered, fn).run());
            }
            entry.setFunctions(List.copyOf(lowered.values()));
        }
        return true;
    }
}
