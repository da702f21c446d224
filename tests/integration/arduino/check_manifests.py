"""Reads each library's two manifests with PlatformIO's own parser, checks them by its schema, and prints names."""

import sys

from platformio.package.manifest.parser import ManifestParserFactory
from platformio.package.manifest.schema import ManifestSchema

for library in sys.argv[1:]:
    manifest = ManifestParserFactory.new_from_dir(library).as_dict()  # it prefers library.json
    manifest.pop("license", None)  # the schema would download the list of licences
    properties = ManifestParserFactory.new_from_file(f"{library}/library.properties").as_dict()
    first, second = (ManifestSchema().load_manifest(each) for each in (manifest, properties))
    print(first["name"], second["name"], *(example["name"] for example in first["examples"]), end=";")
