package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ChannelType;
import dev.quern.back.llvm.LlvmExport;
import dev.quern.back.opencl.OpenClCompiler;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.transform.Form;
import dev.quern.transform.Remarks;
import dev.quern.transform.Step;
import dev.quern.transform.Steps;
import dev.quern.vulkan.lower.Variant.Polling;
import dev.quern.vulkan.lower.VariantLowering;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** In every target's list, each step has what it needs from the steps before it. */
class PipelineOrderTest {
    private static final Library LIBRARY = new Library(Features.ALL);
    private static final Function KERNEL =
            new Compiler(Features.ALL)
                    .compile(
                            List.of(Source.of("k.cl", "kernel void k() {}")),
                            BuildOptions.NONE,
                            IncludeResolver.none())
                    .module()
                    .kernels()
                    .getFirst();

    /** A target's list, with the options that enable optional steps all on or all off. */
    private static Steps steps(String target, boolean on) {
        var options = on ? BuildOptions.parse(List.of("-cl-denorms-are-zero")) : BuildOptions.NONE;
        return switch (target) {
            case "opencl" -> OpenClCompiler.steps(LIBRARY);
            case "llvm" -> LlvmExport.steps(LIBRARY, null);
            case "vulkan" -> {
                BoundsChecks checks = on ? new BoundsChecks(0, Map.of(), true) : null;
                var shader = new Shader(KERNEL.module(), VulkanOptions.DEFAULT, false, checks);
                yield VulkanCompiler.steps(shader, options, LIBRARY, null);
            }
            case "vulkan-device" -> {
                var images =
                        on ? Map.of(0, ChannelType.UNORM_INT8) : Map.<Integer, ChannelType>of();
                var variant =
                        new dev.quern.vulkan.lower.Variant(
                                List.of(),
                                on,
                                on,
                                false,
                                on ? Polling.BY_CLOCK : Polling.NONE,
                                on,
                                images,
                                null,
                                Map.of(0, on ? 4 : 16),
                                BufferPieces.NONE);
                yield new VariantLowering(KERNEL, variant, List.of(), LIBRARY)
                        .steps()
                        .then(steps("vulkan", on));
            }
            default -> {
                var variant =
                        new Variant(
                                1,
                                1,
                                true,
                                1,
                                0,
                                1,
                                Grouping.FREE,
                                List.of(),
                                on,
                                on,
                                on,
                                on,
                                on,
                                on,
                                List.of());
                yield new SimdCompiler(
                                KERNEL, Processor.named(target), LIBRARY, options, on, Remarks.NONE)
                        .steps(variant, on, 0);
            }
        };
    }

    private static List<String> problems(List<Step> steps) {
        var problems = new ArrayList<String>();
        Set<Form> forms = EnumSet.of(Form.UNOPTIMISED);
        for (Step step : steps) {
            if (!step.isEnabled()) continue;
            for (Form form : step.needed) {
                if (!forms.contains(form)) problems.add(step.name + " needs " + form);
            }
            step.update(forms);
        }
        return problems;
    }

    @ParameterizedTest
    @ValueSource(strings = {"avx2", "neon", "vulkan", "vulkan-device", "opencl", "llvm"})
    void everyNeedIsMet(String target) {
        assertEquals(List.of(), problems(steps(target, false).list()));
        assertEquals(List.of(), problems(steps(target, true).list()));
    }

    @ParameterizedTest
    @CsvSource({
        "llvm, number-values, guard-divisions, output needs guarded-divisions",
        "opencl, unroll-loops, guard-divisions, output needs legal-operations",
        "avx2, guard-offsets, simplify-calls, guard-offsets needs unoptimised",
        "avx2, clean-up, normalize-loops, vectorize needs simple-loops",
        "avx2, fix-irreducible, lower-switches, vectorize needs no-switches",
        "vulkan, number-values, expand-operations, degrade-floats needs legal-operations",
        "vulkan, lower-images, lower-pointers, lower-pointers needs shader-images",
        "vulkan, clear-memory, expand-operations, assign-bindings needs shader-ids",
        "vulkan-device, unroll-before-polls, add-control-block, poll-in-loops needs control-block"
    })
    void aStepThatComesTooLateIsCaught(String target, String moved, String after, String problem) {
        List<Step> steps = steps(target, true).list();
        Step step = steps.remove(indexOf(moved, steps));
        steps.add(indexOf(after, steps) + 1, step);
        assertTrue(problems(steps).contains(problem), problems(steps).toString());
    }

    @Test
    void everyFormIsBothEnsuredAndNeeded() {
        Set<Form> needed = EnumSet.noneOf(Form.class);
        Set<Form> ensured = EnumSet.noneOf(Form.class);
        for (String target : List.of("avx2", "vulkan-device", "opencl")) {
            for (Step step : steps(target, true).list()) {
                needed.addAll(step.needed);
                ensured.addAll(step.ensured);
            }
        }
        assertEquals(EnumSet.allOf(Form.class), needed);
        assertEquals(needed, ensured);
    }

    private static int indexOf(String name, List<Step> steps) {
        return steps.stream().map(step -> step.name).toList().indexOf(name);
    }
}
