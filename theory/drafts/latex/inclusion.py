"""Follows \\input and its kin, packages and their options, and documents inside a document."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from theory.drafts.latex.conditionals import choose
from theory.drafts.latex.engine import Command, Depths, Engine
from theory.drafts.latex.lexer import Token, built_in, text_of
from theory.drafts.latex.macros import Macro
from theory.drafts.latex.skimming import may_leave_a_trace
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Source
from theory.drafts.latex.standard import commands, resource
from theory.drafts.latex.stream import Stream, TextStream, items
from theory.errors import InputError

MOST_INCLUDED, MOST_BYTES = 2000, 20_000_000
_CODE = (".sty", ".cls", ".clo", ".cfg", ".def")
_MODELLED = ("physics", "beamer")  # Their commands may mean something else without them.
# Files of every TeX installation, which hold no display.
_INSTALLED = ("glyphtounicode", "epsf", "xy", "xypic", "amssym", "amssym.def", "pdfcolor")
# The packages that authors keep beside a draft, and whose commands we read ourselves.
_UNREAD = (
    "amsmath amssymb amsthm amsfonts mathtools ifthen xifthen etoolbox xparse subfiles import "
    "standalone comment verbatim listings url hyperref cleveref environ xcolor color physics"
)


@dataclass(eq=False)
class OpenFile:
    path: Path  # As `Sources.identify` gives it.
    stream: TextStream
    folder: Path  # Where \input looks first.
    depths: Depths
    options: Sequence[str] = ()
    declared: dict[str, list[Token]] = field(default_factory=dict)  # The code of each option.
    at_end: list[Token] = field(default_factory=list)
    is_part: bool = False  # It is the one file to be checked.
    is_subfile: bool = False  # Its preamble is passed over.
    is_preamble: bool = False  # Its body is.
    has_begun: bool = False  # It holds a \begin{document}.


class Inclusion:
    def __init__(self, engine: Engine, sources: Sources) -> None:
        self.sources = sources
        self.files: list[Path] = []
        self.packages: set[str] = set()  # With the class.
        self.passed_over: set[Path] = set()
        self.open_files: list[OpenFile] = []
        self.in_preamble = False
        self.part: Path | None = None  # The one file that is to be checked, if there is one.
        self.skims = False  # Outside that file, only definitions and inclusions are wanted.
        self.sources_of_part: set[Source] = set()  # Its text, and that of the files it includes.
        self._engine = engine
        self._has_begun = False
        self._class_options: list[str] = []
        self._passed_options: dict[str, list[str]] = {}
        self._hooks: list[tuple[list[Token], bool]] = []
        self._last_words: list[Token] = []  # What \AtEndDocument was given.
        self._install()

    def _install(self) -> None:
        table: dict[str, Command] = {}
        table |= dict.fromkeys(commands("input include includestandalone @input"), self._input)
        table |= dict.fromkeys(commands("subfile subfileinclude"), self._subfile)
        table |= dict.fromkeys(commands("import inputfrom includefrom"), self._import)
        table |= dict.fromkeys(commands("subimport subinputfrom subincludefrom"), self._import)
        table |= dict.fromkeys(
            commands("usepackage RequirePackage RequirePackageWithOptions"),
            partial(self._use, ".sty"),
        )
        table |= dict.fromkeys(
            commands("LoadClass LoadClassWithOptions"), partial(self._use, ".cls")
        )
        table |= dict.fromkeys(commands("PassOptionsToPackage PassOptionsToClass"), self._pass)
        table |= dict.fromkeys(commands("AtEndOfPackage AtEndOfClass"), self._at_end)
        table |= dict.fromkeys(commands("@ifpackageloaded @ifclassloaded"), self._if_loaded)
        table |= {
            r"\documentclass": self._document_class,
            r"\IfFileExists": self._if_exists,
            r"\endinput": self._end_input,
            r"\AtBeginDocument": self._at_beginning,
            r"\AtEndDocument": self._at_end_of_document,
            r"\DeclareOption": self._declare_option,
            r"\ExecuteOptions": lambda _: self._run_options(self._words(self._argument())),
            r"\ProcessOptions": self._process_options,
        }
        self._engine.add_lasting(table)

    def restart(self) -> None:
        """Be ready for another document, with the packages of this one."""
        self.passed_over = set()
        self._last_words = []
        self.in_preamble = self._has_begun = False

    # Files

    def open(self, path: Path, folder: Path | None = None, is_silent: bool = False) -> OpenFile:
        return self._enter(self.sources.load(path), path, folder, is_silent)

    def _open_included(
        self, path: Path, token: Token, folder: Path | None = None, is_silent: bool = False
    ) -> OpenFile | None:
        if self.part is not None and self._is_part(self.sources.identify(path)):
            path = self.part  # As the user spelled it.
        try:
            source = self.sources.load(path)
        except InputError as error:
            self._engine.warn(token.span, f"{error}; it is not read")
            return None
        return self._enter(source, path, folder, is_silent)

    def _enter(self, source: Source, path: Path, folder: Path | None, is_silent: bool) -> OpenFile:
        engine = self._engine
        self.files.append(path)
        engine.bytes_read += len(source.text)
        if len(self.files) > MOST_INCLUDED or engine.bytes_read > MOST_BYTES:
            limits = f"{MOST_INCLUDED:,} files, of {MOST_BYTES:,} bytes in all"
            raise InputError(f"{path}: a document may include {limits}")
        outer = self.open_files[-1] if self.open_files else None
        letters = "@" if path.suffix in _CODE else outer.stream.letters if outer else ""
        is_silent |= engine.stream.is_silent or (outer is not None and path.suffix in _CODE)
        stream = TextStream(source, letters, is_silent)
        folder = folder or (outer.folder if outer else path.parent)
        identity = self.sources.identify(path)
        file = OpenFile(identity, stream, folder, engine.depths, is_part=self._is_part(identity))
        self.open_files.append(file)
        if self.is_in_part:
            self.sources_of_part.add(source)
        elif self.skims and self._has_begun and not may_leave_a_trace(engine, source.text):
            stream.close()
        engine.enter(stream, self._close)
        return file

    @property
    def is_in_part(self) -> bool:
        return any(file.is_part for file in self.open_files)

    def _is_part(self, identity: Path) -> bool:
        return self.part is not None and identity == self.sources.identify(self.part)

    def _close(self) -> None:
        engine = self._engine
        file = self.open_files.pop()
        if file.stream.is_silent or file.is_subfile or not self.open_files:
            engine.unwind(file.depths)
        engine.previous = ""
        if file.at_end:
            self._run_silently(file.at_end)
        if not self.open_files:
            self._run_hooks()

    def _run_silently(self, code: list[Token]) -> None:
        engine = self._engine
        engine.enter(Stream(code, is_silent=True), partial(engine.unwind, engine.depths))

    def _find(self, names: Sequence[str], token: Token, folder: Path | None = None) -> Path | None:
        folders = [file.folder for file in reversed(self.open_files)] or [Path()]
        if token.span.file:
            folders.append(Path(token.span.file).parent)
        folders += [base / extra for extra in self._input_path() for base in folders[-2:]]
        paths = (base / (folder or "") / name for base in dict.fromkeys(folders) for name in names)
        path = next(filter(self.sources.exists, paths), None)
        if path is None:
            return None
        short = Path(os.path.normpath(path))  # After a link, `..` may lead elsewhere.
        return short if self.sources.identify(short) == self.sources.identify(path) else path

    def _input_path(self) -> list[str]:
        macro = self._engine.meanings.table.get(r"\input@path")
        text = text_of(macro.body) if isinstance(macro, Macro) else ""
        return [folder for folder in text.replace("{", "").split("}") if folder]

    def _file_name(self) -> str:
        engine = self._engine
        engine.stream.accept("*")
        engine.stream.optional()
        if engine.stream.peek() == "{":
            return engine.name().replace('"', "")
        name = ""
        while (token := engine.unexpandable()) is not None:
            if len(token.text) > 1 or token.text == "}" or (token.text == " " and name):
                engine.stream.push([token])
                break
            name += token.text.strip()
        return name.replace('"', "")

    def _include(self, name: str, token: Token, folder: Path | None = None) -> OpenFile | None:
        path = self._find([name + ".tex", name], token, folder)
        if path is None:
            if name.removesuffix(".tex") not in _INSTALLED:
                shown = (folder / name).as_posix() if folder else name
                message = f"the file {shown} was not found, so its displays are not checked"
                self._engine.warn(token.span, message)
            return None
        identity = self.sources.identify(path)
        if any(file.path == identity for file in self.open_files):
            self._engine.warn(token.span, f"{name} includes itself; the cycle is not followed")
            return None
        if identity in self.passed_over:
            return None
        if folder is not None:
            folder = Path(*path.parts[: -len(Path(name).parts) or None])
        elif token.text.startswith(r"\subfile"):
            folder = path.parent
        return self._open_included(path, token, folder)

    def _input(self, token: Token) -> None:
        self._include(self._file_name(), token)

    def _subfile(self, token: Token) -> None:
        if (file := self._include(self._file_name(), token)) is not None:
            file.is_subfile = True
            self._engine.meanings.open(r"\subfile")

    def _import(self, token: Token) -> None:
        folder = Path(self._file_name())
        self._include(self._file_name(), token, folder)

    def _if_exists(self, token: Token) -> None:
        name = self._file_name()
        exists: bool | None = self._find([name + ".tex", name], token) is not None
        if not exists and Path(name).suffix in _CODE:
            exists = None  # It may be installed.
        choose(self._engine, exists, token)

    def _end_input(self, _: Token) -> None:
        if self.open_files and not self._is_in_doubt():
            self.open_files[-1].stream.end_with_line()

    def _is_in_doubt(self) -> bool:
        """Whether TeX may not come to this place in the file."""
        depth = self.open_files[-1].depths.conditionals if self.open_files else 0
        return any(conditional.doubt for conditional in self._engine.conditionals[depth:])

    # Documents

    def _document_class(self, token: Token) -> None:
        engine = self._engine
        options = self._words(engine.stream.optional() or [])
        name = engine.name()
        is_inner = self._has_begun or name in ("standalone", "subfiles")
        if len(self.open_files) > 1 and (is_inner or self.open_files[-1].is_subfile):
            self.open_files[-1].has_begun = True
            if not engine.stream.skip_verbatim(r"\begin{document}"):
                engine.warn(token.span, r"no \begin{document} follows, so the file is not read")
            return
        self.in_preamble = True
        if name == "subfiles" and options:
            self._read_preamble(options[0], token)
        else:
            self._class_options = options
            self._load(name, ".cls", options, token)

    def _read_preamble(self, name: str, token: Token) -> None:
        path = self._find([name + ".tex", name], token)
        if path is None:
            self._engine.warn(token.span, f"the file {name} was not found, nor are its macros")
        elif path not in self.files and (
            file := self._open_included(path, token, path.parent, True)
        ):
            file.is_preamble = True

    def begin_document(self) -> bool:
        """Says whether this is the beginning of the whole."""
        preambles = [at for at, file in enumerate(self.open_files) if file.is_preamble]
        if preambles:
            for file in self.open_files[preambles[0] :]:
                file.stream.close()
            return False
        if self.open_files:
            self.open_files[-1].has_begun = True
        is_first = not self._has_begun
        self._has_begun = True
        self.in_preamble = False
        self._run_hooks()
        return is_first

    def end_document(self, token: Token) -> bool:
        """Says whether this is the end of the whole. If it ends one file, that is left."""
        if self._is_in_doubt():
            return False
        if len(self.open_files) > 1 and self.open_files[-1].has_begun:
            self.open_files[-1].stream.close()
            return False
        if self._last_words:
            self._engine.stream.push([*self._last_words, token])
            self._last_words = []
            return False
        return True

    def _at_end_of_document(self, _: Token) -> None:
        code = self._argument()
        if not self._engine.stream.is_silent:
            self._last_words += code

    def _at_beginning(self, _: Token) -> None:
        stream = self._engine.stream
        stream.optional()
        if self.in_preamble and not self._engine.doubts:
            self._hooks.append((stream.argument(), stream.is_silent))
        else:
            stream.push(stream.argument())

    def _run_hooks(self) -> None:
        while self._hooks:
            code, is_silent = self._hooks.pop()
            if is_silent:
                self._run_silently(code)
            else:
                self._engine.enter(Stream(code))

    # Packages

    def _argument(self) -> list[Token]:
        return self._engine.stream.argument()

    def _words(self, tokens: list[Token]) -> list[str]:
        return [text_of(item) for item in items(self._engine.expanded(tokens))]

    def _use(self, suffix: str, token: Token) -> None:
        stream = self._engine.stream
        given = stream.optional() or []
        listed = items(self._engine.expanded(self._argument()))
        stream.optional()
        if len(listed) > 1:
            for item in reversed(listed):
                brackets = built_in("[]{}", token.span)
                stream.push([token, brackets[0], *given, *brackets[1:3], *item, brackets[3]])
        elif listed:
            options = self._words(given)
            if token.text.endswith("WithOptions") and self.open_files:
                options += self.open_files[-1].options
            self._load(text_of(listed[0]), suffix, options, token)

    def _load(self, name: str, suffix: str, options: list[str], token: Token) -> None:
        is_new = name not in self.packages
        self.packages.add(name)
        if name in _MODELLED and is_new:
            self._engine.enter(TextStream(Source(resource(f"{name}.sty")), "@", is_silent=True))
        elif name not in _UNREAD.split():
            path = self._find([name + suffix], token)
            if path and path not in self.files and (file := self._open_included(path, token)):
                file.options = [*self._passed_options.get(name, []), *options]

    def _if_loaded(self, token: Token) -> None:
        """One that the draft does not name may still be loaded by another."""
        choose(self._engine, True if self._engine.name() in self.packages else None, token)

    def _pass(self, _: Token) -> None:
        options = self._words(self._argument())
        for name in self._words(self._argument()):
            self._passed_options.setdefault(name, []).extend(options)

    def _at_end(self, _: Token) -> None:
        code = self._argument()
        if self.open_files and not self._is_in_doubt():
            self.open_files[-1].at_end += code
        else:
            self._engine.stream.push(code)

    def _declare_option(self, _: Token) -> None:
        name = self._engine.name()
        code = self._argument()
        if self.open_files:
            self.open_files[-1].declared[name] = code

    def _process_options(self, _: Token) -> None:
        is_in_given_order = self._engine.stream.accept("*")
        if self.open_files:
            file = self.open_files[-1]
            given = [*self._class_options, *file.options]
            declared = [name for name in file.declared if name in given]
            self._run_options(given if is_in_given_order else declared)

    def _run_options(self, names: list[str]) -> None:
        declared = self.open_files[-1].declared if self.open_files else {}
        for name in reversed(names):
            code = declared.get(name, [])
            if code:
                self._engine.call(Macro(code), code[0])
