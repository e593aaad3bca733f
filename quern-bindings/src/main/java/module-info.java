/** Generates typed classes from kernels. Start at {@link dev.quern.runtime.KernelSource}. */
@SuppressWarnings("requires-automatic") // JavaPoet declares no module.
module dev.quern.bindings {
    requires com.palantir.javapoet;
    requires dev.quern.runtime;
    requires transitive java.compiler;

    exports dev.quern.bindings;

    provides javax.annotation.processing.Processor with
            dev.quern.bindings.KernelProcessor;
}
