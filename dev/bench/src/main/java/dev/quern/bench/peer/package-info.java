/**
 * Other OpenCL implementations as hosts, to compare results and speed with. {@link
 * dev.quern.bench.peer.Peer#open} loads one into this process through the foreign function API.
 */
@NullMarked
package dev.quern.bench.peer;

import org.jspecify.annotations.NullMarked;
