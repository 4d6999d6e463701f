@echo off
rem Builds artifacts\Footfall.zip against an installed ACE.
if not exist "%~1\ACE.Server.dll" echo usage: package ACE_FOLDER, the folder that holds ACE.Server.dll& exit /b 2
dotnet build "%~dp0Mod" -c Release -t:Package "-p:AceDir=%~f1\." --disable-build-servers -v quiet || exit /b 1
echo Unzip %~dp0artifacts\Footfall.zip into the Mods folder of ACE.
