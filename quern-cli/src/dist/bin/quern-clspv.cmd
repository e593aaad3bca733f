@echo off
rem Takes clspv's command line.
"%~dp0quern.cmd" clspv %*
