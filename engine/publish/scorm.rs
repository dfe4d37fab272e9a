//! A page as a SCORM 1.2 package with one item. web/src/player/scorm.ts talks to the platform.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::base::stable_hash;
use crate::report::escaped;

/// In characters: the most that the standard's schema allows.
const LONGEST_TITLE: usize = 200;

fn manifest(title: &str) -> String {
    // It goes by the title alone, so that a platform takes an edited lesson for the same one.
    let id = format!("folkways-{:016x}", stable_hash(title));
    let title = escaped(&title.chars().take(LONGEST_TITLE).collect::<String>());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{id}" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>{title}</title>
      <item identifier="lesson" identifierref="page" isvisible="true">
        <title>{title}</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="index.html">
      <file href="index.html"/>
    </resource>
  </resources>
</manifest>
"#
    )
}

pub fn package(title: &str, page: &str) -> Vec<u8> {
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [("imsmanifest.xml", &*manifest(title)), ("index.html", page)] {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect("writing to memory cannot fail")
}
