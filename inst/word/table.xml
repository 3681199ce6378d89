<w:tbl>
  <w:tblPr>
    <w:tblW w:w="%.0f" w:type="dxa"/>
    <w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders>
    <w:tblLayout w:type="fixed"/>
    <w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblGrid>%s</w:tblGrid>
  %s
</w:tbl>
