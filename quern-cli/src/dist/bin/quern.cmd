@echo off
rem The quern command. It runs on the Java 25 of JAVA_HOME, of the archive, or on the PATH.
setlocal
set "JAVA=java"
if exist "%~dp0..\runtime\bin\java.exe" set "JAVA=%~dp0..\runtime\bin\java.exe"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
if not defined QUERN_CACHE set "QUERN_CACHE=%LOCALAPPDATA%\quern"
if not exist "%QUERN_CACHE%\classes" mkdir "%QUERN_CACHE%\classes" 2>nul
set "TIERS=-XX:TieredStopAtLevel=1"
if "%~1"=="run" set "TIERS="
if "%~1"=="tune" set "TIERS="
if "%~1"=="test" set "TIERS="
if "%~1"=="devices" set "TIERS="
set /p BUILD=<"%~dp0..\lib\build-id"
"%JAVA%" -XX:+UseSerialGC -XX:-UsePerfData -XX:MaxRAMPercentage=75 -XX:+UseCompressedOops ^
  -Xss16m --enable-native-access=ALL-UNNAMED -Djava.awt.headless=true ^
  -Xlog:disable "-Xlog:all=warning,aot*=off,cds*=off:stderr" ^
  -XX:+AutoCreateSharedArchive "-XX:SharedArchiveFile=%QUERN_CACHE%\classes\%BUILD%.jsa" ^
  "-Dquern.root=%~dp0.." %TIERS% %QUERN_JAVA_OPTIONS% -cp "%~dp0..\lib\*" dev.quern.cli.Main %*
exit /b %ERRORLEVEL%
