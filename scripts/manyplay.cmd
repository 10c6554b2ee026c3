@echo off
rem Runs Manyplay. In a checkout it first builds whatever is missing or stale; in a bundle it uses
rem the Java runtime beside it. Only the program writes to standard output.
setlocal DisableDelayedExpansion
for %%I in ("%~dp0..") do set "ROOT=%%~fI"
set "APP=%ROOT%"
set "JAVA=%ROOT%\runtime\bin\java.exe"
if exist "%JAVA%" goto run

set "APP=%ROOT%\cli\target\app"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
rem Java before 17 refuses this option.
"%JAVA%" --enable-native-access=ALL-UNNAMED -version <nul >nul 2>&1
if errorlevel 1 goto nojava
if not exist "%APP%\stamp" goto build
powershell -NoProfile -NonInteractive -Command "Set-Location -LiteralPath $env:ROOT; $built = (Get-Item -LiteralPath ($env:APP + '\stamp')).LastWriteTimeUtc; $all = @(Get-Item pom.xml, core\pom.xml, cli\pom.xml, tornado-kernels\pom.xml) + @(Get-ChildItem -Recurse core\src\main, cli\src\main, tornado-kernels\src); if ($all | Where-Object { $_.LastWriteTimeUtc -gt $built }) { exit 1 }" <nul 1>&2
if not errorlevel 1 goto run

:build
echo Building Manyplay ... 1>&2
if exist "%APP%" rmdir /s /q "%APP%"
pushd "%ROOT%"
call mvn -B -q -pl cli -am -Dmaven.test.skip "-Dlauncher.lib=app/lib" package <nul 1>&2
set "STATUS=%ERRORLEVEL%"
popd
if not "%STATUS%"=="0" goto failed
type nul >"%APP%\stamp"

:run
"%JAVA%" --enable-native-access=ALL-UNNAMED -Xlog:disable -Xlog:all=warning:stderr -Dmanyplay.terminal=console %MANYPLAY_JAVA_OPTS% -cp "%APP%\lib\*" dev.manyplay.cli.Main %*
exit /b %ERRORLEVEL%

:nojava
echo error: Manyplay needs Java 17 or newer, and "%JAVA%" is not; set JAVA_HOME 1>&2
exit /b 3

:failed
echo error: the build failed; it needs a JDK, 17 or newer, and Maven 3.8 or newer on the PATH 1>&2
exit /b 3
