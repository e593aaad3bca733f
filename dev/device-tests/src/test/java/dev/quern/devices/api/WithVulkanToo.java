package dev.quern.devices.api;

import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;

/** A test that takes the name of {@code cpu}, of {@code debug}, and of both kinds of GPU. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}")
@Lavapipe.Tested
@ArgumentsSource(WithVulkanToo.Names.class)
@interface WithVulkanToo {
    /** Gives the names. The code cache is off, so that each kernel is really compiled. */
    final class Names implements ArgumentsProvider {
        @Override
        public Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context) {
            return Stream.concat(
                            Stream.of("cpu:cache=0", "debug"),
                            Stream.of("staging=false", "staging=true").map(Lavapipe::device))
                    .map(Arguments::of);
        }
    }
}
